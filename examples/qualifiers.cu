// Every qualifier of functions and variables.

#define BLOCK 64

struct __align__(16) Sample {
    float value;
    int channel;
};

// Nothing can write this one, so it stays at file scope.
__constant__ const float offsets[2] = {0.25f, 0.75f};
// The host may write these, so they become arguments.
__constant__ float gain;
__device__ int clipped;
__managed__ int launches;

__host__ void report(int count);

__host__ __device__ float square(float x) { return x * x; }

__forceinline__ __device__ float amplify(Sample sample) {
    return gain * sample.value + offsets[sample.channel];
}

__noinline__ __device__ float clip(float x) {
    if (x <= 1) return x;
    atomicAdd(&clipped, 1);
    return 1;
}

extern "C" __global__ void __launch_bounds__(BLOCK)
power(const Sample* __restrict__ samples, float* __restrict__ out) {
    __shared__ float levels[BLOCK];
    int t = threadIdx.x;  // With no qualifier, each thread has its own.
    int i = blockIdx.x * BLOCK + t;
    levels[t] = clip(amplify(samples[i]));
    __syncthreads();
    out[i] = square(levels[t] - levels[t ^ 1]);
    if (i == 0) launches++;
}
