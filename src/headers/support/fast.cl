// OpenCL leaves the accuracy of its native functions open. GPUs have instructions for them, as
// for CUDA's intrinsics, but Intel's on a CPU are far coarser.

//@ CU2CL_FAST
#if defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define CU2CL_FAST(function) native_##function
#define CU2CL_FAST_DIVIDE(x, y) native_divide(x, y)
#else
#define CU2CL_FAST(function) function
#define CU2CL_FAST_DIVIDE(x, y) ((x) / (y))
#endif
