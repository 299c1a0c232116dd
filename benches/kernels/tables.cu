// Data that is no plain argument: tables at file scope, a large struct by value, and small pixels.
#include "bench.h"

__device__ unsigned remainders[256];
__device__ int rounds = 16;

__global__ void checksum(unsigned* out, const unsigned* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sum = in[i];
    for (int round = 0; round < rounds; round++) sum = remainders[sum & 255] ^ sum >> 8;
    out[i] = sum >> 8;
}

struct Filter {
    int taps;
    float weights[63];
};

__global__ void filter(float* out, const float* in, Filter f) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < f.taps; k++) sum += f.weights[k] * in[i + k];
    out[i] = sum;
}

__global__ void brighten(uchar4* out, const uchar4* in, float gain) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i].x = min(in[i].x * gain, 255.0f);
    out[i].y = min(in[i].y * gain, 255.0f);
    out[i].z = min(in[i].z * gain, 255.0f);
    out[i].w = 255;
}

int main() {
    const int count = scaled(1 << 24), blocks = count / 256;
    unsigned *words = uniform<unsigned>(count, 0, 4e9), *sums = zeros<unsigned>(count);
    check(cudaMemcpyToSymbol(remainders, words, sizeof remainders, 0, cudaMemcpyDeviceToDevice));
    measure("device_table", sums, count, [&] { checksum<<<blocks, 256>>>(sums, words); });

    Filter f = {31};
    for (int k = 0; k < f.taps; k++) f.weights[k] = 1.0f / (k + 1);
    float *in = uniform<float>(count + f.taps, 0, 1), *out = zeros<float>(count);
    measure("struct_argument", out, count, [&] { filter<<<blocks, 256>>>(out, in, f); });
    measure("pixels", (unsigned char*)sums, 4 * count,
            [&] { brighten<<<blocks, 256>>>((uchar4*)sums, (uchar4*)words, 1.25f); });
}
