// Atomics on shared and global memory, and a loop over the whole grid.

enum { BINS = 256 };

__global__ void histogram(const unsigned char* bytes, size_t count, unsigned* totals) {
    __shared__ unsigned local[BINS];  // In OpenCL C, this name is a keyword.
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) local[bin] = 0;
    __syncthreads();

    size_t step = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step)
        atomicAdd(&local[bytes[i]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&totals[bin], local[bin]);
}
