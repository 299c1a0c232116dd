// A seven-point stencil, with each way of saying that its input is only read.
#include "bench.h"

constexpr int side = 256, plane = side * side;

__global__ void with_restrict(float* __restrict__ out, const float* __restrict__ in, int depth) {
    int i =
        (blockIdx.y * blockDim.y + threadIdx.y + 1) * side + blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 4
    for (int z = 1; z < depth - 1; z++) {
        i += plane;
        out[i] = 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side] +
                                        in[i - plane] + in[i + plane]);
    }
}

__global__ void with_ldg(float* out, const float* in, int depth) {
    int i =
        (blockIdx.y * blockDim.y + threadIdx.y + 1) * side + blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 4
    for (int z = 1; z < depth - 1; z++) {
        i += plane;
        float around = __ldg(in + i - 1) + __ldg(in + i + 1) + __ldg(in + i - side) +
                       __ldg(in + i + side) + __ldg(in + i - plane) + __ldg(in + i + plane);
        out[i] = 0.4f * __ldg(in + i) + 0.1f * around;
    }
}

__global__ void streaming(float4* out, const float4* a, const float4* b, int count) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        float4 x = __ldcs(a + i), y = __ldcg(b + i);
        __stcs(out + i, make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w));
    }
}

int main() {
    const int depth = scaled(512) + 2, count = depth * plane;
    float *in = uniform<float>(count + plane, 0, 1), *out = zeros<float>(count + plane);
    const dim3 grid(side / 32, side / 8), block(32, 8);
    measure("stencil_restrict", out, count,
            [&] { with_restrict<<<grid, block>>>(out, in, depth); });
    measure("stencil_ldg", out, count, [&] { with_ldg<<<grid, block>>>(out, in, depth); });
    const float* other = uniform<float>(count, 0, 1);
    measure("cache_hints", out, count, [&] {
        streaming<<<2048, 256>>>((float4*)out, (float4*)in, (const float4*)other, count / 4);
    });
}
