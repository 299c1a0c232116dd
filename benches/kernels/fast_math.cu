// flags: --use_fast_math
// Forces between particles and a network's activations, with every approximation allowed.
#include "bench.h"

__global__ void forces(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i], sum = 0;
    for (int k = 0; k < 64; k++, x += 0.03f)
        sum += expf(-x) / sqrtf(x) + rsqrtf(x + 1) + 1 / (x * x);
    out[i] = sum;
}

__global__ void waves(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i], sum = 0;
    for (int k = 0; k < 64; k++, x += 0.03f)
        sum += sinf(x) * cosf(x) + logf(x) + powf(x, 1.5f) + tanhf(x);
    out[i] = sum;
}

int main() {
    const int count = scaled(1 << 22);
    float *in = uniform<float>(count, 1, 3), *out = zeros<float>(count);
    measure("fast_forces", out, count, [&] { forces<<<count / 256, 256>>>(out, in); });
    measure("fast_waves", out, count, [&] { waves<<<count / 256, 256>>>(out, in); });
}
