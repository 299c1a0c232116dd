// Returns this result at once on a device that has the instructions of `sm80.h`.
#ifdef __CU2CL_HOST__
#define CU2CL_ON_SM80(...)
#else
#define CU2CL_ON_SM80(...) if (cu2cl::has_sm80()) return __VA_ARGS__;
#endif
