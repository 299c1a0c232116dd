// Kernels that need something of their host: PoCL's `cbs`, a look at a hidden buffer, denormals.
#include <assert.h>

__global__ void count_down(int n) {
    do __syncthreads();
    while (--n > 0);
}

__global__ void insist(int value) { assert(value > 0); }

__global__ void square(float* x) { *x *= *x; }

int main() {
    count_down<<<1, 2>>>(3);
    return cudaGetLastError() || cudaDeviceSynchronize();
}
