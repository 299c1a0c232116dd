// Returns this result at once on a device that has the instructions of `pairs.h`.
#ifdef __CU2CL_HOST__
#define CU2CL_IN_HARDWARE(...)
#else
#define CU2CL_IN_HARDWARE(...) if (cu2cl::CU2CL_NAME(has_, _pairs)()) return __VA_ARGS__;
#endif
