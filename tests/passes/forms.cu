__global__ void readable(int* x, int n) {
    if (threadIdx.x < n) __syncthreads();
}

__global__ void by_warps(int* x) {
    if (threadIdx.x / 32 == 1) *x = __shfl_sync(~0u, *x, 0);
    else *x = __shfl_sync(~0u, *x, 1);
}

__global__ void locks(int* lock) {
    while (atomicCAS(lock, 0, 1) != 0) {}
}
