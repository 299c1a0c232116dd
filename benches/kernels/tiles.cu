// Kernels that work in shared memory: with launch bounds, early exits, assertions and atomics.
#include <cassert>

#include "bench.h"

constexpr int side = 1024;

__global__ void __launch_bounds__(256, 4) multiply(double* c, const double* a, const double* b) {
    __shared__ double left[64][17], right[16][64];
    double sums[4][4] = {};
    const int t = threadIdx.x, top = blockIdx.y * 64, first = blockIdx.x * 64;
    for (int start = 0; start < side; start += 16) {
        for (int k = t; k < 1024; k += 256) {
            left[k / 16][k % 16] = a[(top + k / 16) * side + start + k % 16];
            right[k / 64][k % 64] = b[(start + k / 64) * side + first + k % 64];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int y = 0; y < 4; y++)
                for (int x = 0; x < 4; x++)
                    sums[y][x] += left[t / 16 * 4 + y][k] * right[k][t % 16 + 16 * x];
        __syncthreads();
    }
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            c[(top + t / 16 * 4 + y) * side + first + t % 16 + 16 * x] = sums[y][x];
}

__global__ void smooth(float* out, const float* in, size_t count, int steps) {
    __shared__ float buffers[2][258];
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= count) return;
    assert(in[i] >= 0);
    float *now = buffers[0] + 1, *next = buffers[1] + 1;
    now[threadIdx.x] = in[i];
    if (threadIdx.x == 0) now[-1] = now[256] = next[-1] = next[256] = 0;
    for (int step = 0, t = threadIdx.x; step < steps; step++) {
        __syncthreads();
        next[t] = (now[t - 1] + now[t] + now[t + 1]) * 0.33f;
        float* old = now;
        now = next;
        next = old;
    }
    out[i] = now[threadIdx.x];
}

__global__ void cluster(double* totals, const float* in, int count) {
    __shared__ float sums[64];
    __shared__ unsigned long long sizes[64];
    if (threadIdx.x < 64) sums[threadIdx.x] = sizes[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        int bin = in[i] * 63;
        atomicAdd(&sums[bin], in[i]);
        atomicAdd(&sizes[bin], 1);
    }
    __syncthreads();
    if (threadIdx.x < 64)
        atomicAdd(&totals[threadIdx.x], double(sums[threadIdx.x]) + sizes[threadIdx.x]);
}

// Which memory `source` points into is known only at run time.
__global__ void either_space(float* out, const float* in, int taps) {
    __shared__ float tile[512];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = in[i];
    tile[threadIdx.x + 256] = in[i + 256];
    __syncthreads();
    const float* source = taps <= 256 ? tile + threadIdx.x : in + i;
    float sum = 0;
    for (int k = 0; k < taps; k++) sum += source[k];
    out[i] = sum;
}

int main() {
    const int rows = std::max(scaled(4096), 64), count = scaled(1 << 24), blocks = count / 256;
    double *a = uniform<double>(rows * side, 0, 1), *b = uniform<double>(side * side, 0, 1);
    double *c = zeros<double>(rows * side), *totals = zeros<double>(64);
    measure("multiply_double", c, rows * side,
            [&] { multiply<<<dim3(side / 64, rows / 64), 256>>>(c, a, b); });
    float *in = uniform<float>(count + 256, 0, 1), *out = zeros<float>(count);
    measure("smooth", out, count, [&] { smooth<<<blocks, 256>>>(out, in, count, 16); });
    measure("shared_atomics", totals, 64,
            [&] { cluster<<<blocks / 64, 256>>>(totals, in, count); });
    measure("either_space", out, count, [&] { either_space<<<blocks, 256>>>(out, in, 32); });
}
