// A filter whose weights the host writes to constant memory.

#define RADIUS 3

__constant__ float weights[2 * RADIUS + 1];

__device__ float weigh(const float* window) {
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += weights[k] * window[k];
    return sum;
}

// One block smooths one tile; `in` is padded at both ends.
__global__ void smooth(const float* in, float* out, int width) {
    extern __shared__ float tile[];
    int t = threadIdx.x, start = blockIdx.x * width;
    for (int i = t; i < width + 2 * RADIUS; i += width) tile[i] = in[start + i];
    __syncthreads();
    out[start + t] = weigh(tile + t);
}
