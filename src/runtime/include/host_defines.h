/* CUDA's qualifiers, as the host compiler sees them. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__
#pragma GCC system_header

#define __CU2CL_HOST__ 1

#ifdef __CUDACC__
/* These survive preprocessing: `cu2cl cc` finds device code by them, and then removes them. */
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#endif

#define __forceinline__ __inline__
#define __inline_hint__
#define __grid_constant__
#define __device_builtin__
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __cluster_dims__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDART_CB

#ifdef __cplusplus
#define __CU2CL_DEFAULT(value) = value
#else
#define __CU2CL_DEFAULT(value)
#endif

#endif
