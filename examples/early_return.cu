// CUDA lets a thread return before a barrier. In OpenCL every work-item must reach it.

// Replaces each value but a block's first with its difference from the one before.
__global__ void differences(int* values, int n) {
    __shared__ int tile[128];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    tile[t] = values[i];
    __syncthreads();
    if (t > 0) values[i] = tile[t] - tile[t - 1];
}
