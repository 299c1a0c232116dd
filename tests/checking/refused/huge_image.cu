__device__ int table[1L << 40] = {1}; // limit-exceeded
__device__ int zeros[1L << 30] = {0};
__global__ void read(int* out) { *out = table[1] + zeros[1]; }
