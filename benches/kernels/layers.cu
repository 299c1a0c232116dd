// Layers of a neural network, with wide loads, dynamic shared memory and 16-bit numbers.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "bench.h"

__device__ float block_sum(float value) {
    __shared__ float totals[32];
    for (int bits = 16; bits > 0; bits >>= 1) value += __shfl_xor_sync(~0u, value, bits);
    __syncthreads();
    if (threadIdx.x % 32 == 0) totals[threadIdx.x / 32] = value;
    __syncthreads();
    value = 0;
    for (int warp = 0; warp < blockDim.x / 32; warp++) value += totals[warp];
    return value;
}

__global__ void layer_norm(float* out, const float* in, int width) {
    extern __shared__ float4 row[];
    const float4* source = reinterpret_cast<const float4*>(in + size_t(blockIdx.x) * width);
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < width / 4; i += blockDim.x) {
        float4 v = row[i] = source[i];
        sum += v.x + v.y + v.z + v.w;
        squares += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    }
    float mean = block_sum(sum) / width;
    float scale = rsqrtf(block_sum(squares) / width - mean * mean + 1e-5f);
    float4* target = reinterpret_cast<float4*>(out + size_t(blockIdx.x) * width);
    for (int i = threadIdx.x; i < width / 4; i += blockDim.x) {
        target[i].x = (row[i].x - mean) * scale;
        target[i].y = (row[i].y - mean) * scale;
        target[i].z = (row[i].z - mean) * scale;
        target[i].w = (row[i].w - mean) * scale;
    }
}

template <class T>
struct alignas(16) Packed {
    T items[16 / sizeof(T)];
};

template <class T>
__global__ void swish(Packed<T>* out, const Packed<T>* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Packed<T> packed = in[i];
    for (T& item : packed.items) item = T(float(item) / (1 + __expf(-float(item))));
    out[i] = packed;
}

template <class Pair>
__global__ void polynomial(Pair* out, const Pair* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Pair x = in[i], sum = x;
    for (int k = 0; k < 32; k++) sum = __hmax2(__hfma2(sum, x, x), __hmul2(sum, x));
    out[i] = sum;
}

template <class T, class Pair>
void in_16_bits(const char* swish_name, const char* polynomial_name, int count) {
    T *in = generate(count, [](int i) { return T(scramble(i) / 0x1p33f); }), *out = zeros<T>(count);
    measure(swish_name, out, count,
            [&] { swish<<<count / 2048, 256>>>((Packed<T>*)out, (Packed<T>*)in); });
    measure(polynomial_name, out, count,
            [&] { polynomial<<<count / 512, 256>>>((Pair*)out, (Pair*)in); });
}

int main() {
    const int width = 2048, rows = scaled(1 << 14), count = width * rows;
    float *in = uniform<float>(count, -1, 2), *out = zeros<float>(count);
    measure("layer_norm", out, count,
            [&] { layer_norm<<<rows, 256, width * 4>>>(out, in, width); });
    in_16_bits<half, half2>("swish_half", "polynomial_half", count);
    in_16_bits<nv_bfloat16, nv_bfloat162>("swish_bfloat16", "polynomial_bfloat16", count);
}
