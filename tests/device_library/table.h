// What the kernels that are made from the table in docs/builtins.md need.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_fp4.h>
#include <curand_kernel.h>

#include <cub/cub.cuh>

namespace cg = cooperative_groups;

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long long ullong;
typedef long long llong;

template <class T>
struct Any {
    static __device__ T from(char* bytes) { return *(T*)bytes; }
};

template <class T>
struct Any<T*> {
    static __device__ T* from(char* bytes) { return (T*)bytes; }
};

__shared__ cub::WarpReduce<float>::TempStorage scratch[1];
