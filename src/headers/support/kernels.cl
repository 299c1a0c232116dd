// What stands before a kernel or a loop, for the compilers that need it.

//@ CU2CL_LARGE_GROUPS
#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

//@ CU2CL_LAUNCH_BOUNDS
#ifdef __AMDGCN__
#define CU2CL_LAUNCH_BOUNDS(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#else
#define CU2CL_LAUNCH_BOUNDS(threads)
#endif

//@ CU2CL_UNROLL
// PoCL takes minutes to build a kernel with a hundred barriers.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define CU2CL_UNROLL(count)
#else
#define CU2CL_PRAGMA(text) _Pragma(#text)
#define CU2CL_UNROLL(count) CU2CL_PRAGMA(unroll count)
#endif

//@ CU2CL_RELIES_ON
// More depends on these values than this file shows. To change one, translate the CUDA again.
#define CU2CL_RELIES_ON(values) (void)sizeof(struct { char translate_again[(values) ? 1 : -1]; })
