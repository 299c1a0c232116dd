#define RADIUS 2

// The host sets these before a launch.
__constant__ float weights[2 * RADIUS + 1];

struct Range {
    float low, high;
};

// One block smooths one tile of `in`, which counts as zero past its ends.
__global__ void smooth(const float* in, float* out, int length, Range range) {
    extern __shared__ float tile[];
    int start = blockIdx.x * blockDim.x;
    for (int i = threadIdx.x; i < blockDim.x + 2 * RADIUS; i += blockDim.x) {
        int source = start + i - RADIUS;
        tile[i] = source >= 0 && source < length ? in[source] : 0.0f;
    }
    __syncthreads();

    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += weights[k] * tile[threadIdx.x + k];
    int index = start + threadIdx.x;
    if (index < length) out[index] = fminf(fmaxf(sum, range.low), range.high);
}
