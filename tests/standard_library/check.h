// Makes a file both a CUDA kernel and a C++ program, so that the host's compiler and its standard
// library confirm each expectation. `check` returns the line of the first that fails, or zero.
#define CHECK(...) \
    if (!(__VA_ARGS__)) return __LINE__

#ifndef __CUDACC__
#define __device__
#define __host__
#endif

__device__ int check(int one);

#ifdef __CUDACC__
__global__ void run(int* failed_line, int one) { *failed_line = check(one); }
#else
#include <stdio.h>
int main() { printf("%d", check(1)); }
#endif
