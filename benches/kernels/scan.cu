// Prefix sums and reductions: with shuffles under conditions, cooperative groups and CUB.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cub/cub.cuh>

#include "bench.h"

namespace cg = cooperative_groups;

__device__ int warp_scan(int value) {
    for (int step = 1; step < 32; step *= 2) {
        int before = __shfl_up_sync(~0u, value, step);
        if (threadIdx.x % 32 >= step) value += before;
    }
    return value;
}

__global__ void with_shuffles(int* out, const int* in, int count) {
    __shared__ int totals[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32;
    int sum = warp_scan(i < count ? in[i] : 0);
    if (threadIdx.x % 32 == 31) totals[warp] = sum;
    __syncthreads();
    if (warp == 0)
        totals[threadIdx.x] = warp_scan(threadIdx.x < blockDim.x / 32 ? totals[threadIdx.x] : 0);
    __syncthreads();
    if (i < count) out[i] = sum + (warp ? totals[warp - 1] : 0);
}

__global__ void with_cub(int* out, const int* in) {
    using Scan = cub::BlockScan<int, 256>;
    using Reduce = cub::BlockReduce<int, 256>;
    __shared__ Scan::TempStorage for_scan;
    __shared__ Reduce::TempStorage for_reduce;
    int items[4], first = (blockIdx.x * 256 + threadIdx.x) * 4;
    for (int k = 0; k < 4; k++) items[k] = in[first + k];
    Scan(for_scan).ExclusiveSum(items, items);
    int total = Reduce(for_reduce).Sum(items);
    out[blockIdx.x * 256 + threadIdx.x] = threadIdx.x ? items[3] : total;
}

__global__ void with_groups(int* out, const int* in) {
    auto tile = cg::tiled_partition<32>(cg::this_thread_block());
    int i = blockIdx.x * blockDim.x + threadIdx.x, value = in[i];
    for (int round = 0; round < 8; round++) value += cg::reduce(tile, value, cg::plus<int>()) >> 6;
    out[i] = value;
}

// The reduction of older programs, whose last warp runs in step.
__global__ void in_lockstep(int* out, const int* in) {
    __shared__ volatile int sums[256];
    unsigned t = threadIdx.x;
    sums[t] = in[blockIdx.x * 512 + t] + in[blockIdx.x * 512 + t + 256];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 32; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }
    if (t < 32) {
        for (unsigned half = 32; half > 0; half /= 2) {
            int sum = sums[t] + sums[t + half];
            __syncwarp();
            sums[t] = sum;
            __syncwarp();
        }
    }
    if (t == 0) out[blockIdx.x] = sums[0];
}

int main() {
    const int count = scaled(1 << 25);
    int *in = uniform<int>(count, 0, 100), *out = zeros<int>(count);
    measure("scan_shuffles", out, count,
            [&] { with_shuffles<<<count / 256, 256>>>(out, in, count); });
    measure("scan_cub", out, count, [&] { with_cub<<<count / 1024, 256>>>(out, in); });
    measure("reduce_groups", out, count, [&] { with_groups<<<count / 256, 256>>>(out, in); });
    measure("reduce_lockstep", out, count, [&] { in_lockstep<<<count / 512, 256>>>(out, in); });
}
