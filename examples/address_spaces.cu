// One function called with pointers into three kinds of memory becomes three.

__device__ float mean(const float* values, int count) {
    float sum = 0;
    for (const float* p = values; p < values + count; p++) sum += *p;
    return sum / count;
}

// Averages groups of four, then the groups of a block, and blends that with the previous result.
__global__ void average(const float* in, float* out) {
    __shared__ float groups[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    groups[threadIdx.x] = mean(in + 4 * i, 4);
    __syncthreads();
    if (threadIdx.x == 0) {
        float both[2] = {mean(groups, 32), out[blockIdx.x]};
        out[blockIdx.x] = mean(both, 2);
    }
}
