// Kernels whose threads wait for one another, and so are resumable on the
// `portable` target.
#include <cooperative_groups.h>

#include "../bench.h"

constexpr int threads = 256, items = 8;
constexpr uint64_t has_own = 1ull << 32, has_prefix = 2ull << 32;

// Each tile publishes its sum, and adds up its predecessors' until it finds a
// whole prefix.
__global__ void look_back(const uint32_t *in, uint32_t *out,
                          volatile uint64_t *tiles, uint32_t *ticket) {
  __shared__ uint32_t tile, before, sums[threads / 32];
  if (threadIdx.x == 0)
    tile = atomicAdd(ticket, 1);
  __syncthreads();
  const size_t first = (size_t(tile) * threads + threadIdx.x) * items;
  uint32_t values[items], own = 0;
  for (int i = 0; i < items; i++)
    values[i] = own += in[first + i];
  uint32_t sum = own;
  for (int step = 1; step < 32; step *= 2) {
    const uint32_t other = __shfl_up_sync(~0u, sum, step);
    if (threadIdx.x % 32 >= step)
      sum += other;
  }
  if (threadIdx.x % 32 == 31)
    sums[threadIdx.x / 32] = sum;
  __syncthreads();
  for (int warp = 0; warp < threadIdx.x / 32; warp++)
    sum += sums[warp];
  if (threadIdx.x == threads - 1) {
    tiles[tile] = has_own | sum;
    uint32_t prefix = 0;
    for (int at = int(tile) - 1; at >= 0; at--) {
      uint64_t found;
      while ((found = tiles[at]) == 0) {
      }
      prefix += uint32_t(found);
      if (found >= has_prefix)
        break;
    }
    tiles[tile] = has_prefix | uint32_t(prefix + sum);
    before = prefix;
  }
  __syncthreads();
  for (int i = 0; i < items; i++)
    out[first + i] = before + sum - own + values[i];
}

__global__ void locked_counts(const uint32_t *in, int *locks,
                              volatile uint32_t *counts, int bins) {
  const uint32_t bin = in[blockIdx.x * threads + threadIdx.x] % bins;
  while (atomicCAS(locks + bin, 0, 1) != 0) {
  }
  __threadfence();
  counts[bin] = counts[bin] + 1;
  __threadfence();
  atomicExch(locks + bin, 0);
}

__global__ void grid_steps(float *a, float *b, int count) {
  for (int step = 0; step < 16; step++) {
    for (int i = blockIdx.x * threads + threadIdx.x; i < count;
         i += gridDim.x * threads)
      b[i] = (a[i] + a[(i + 1) % count]) / 2;
    cooperative_groups::this_grid().sync();
    float *const written = b;
    b = a;
    a = written;
  }
}

int main() {
  int count = scaled(1 << 24), tiles = count / threads / items,
      bins = count / 64;
  const uint32_t *const in =
      generate(count, [](size_t i) { return scramble(i) >> 8; });
  uint32_t *const out = zeros<uint32_t>(count);
  uint64_t *const states = zeros<uint64_t>(tiles + 1);
  measure("look_back", out, count, [&] {
    check(cudaMemsetAsync(states, 0, (tiles + 1) * sizeof *states));
    look_back<<<tiles, threads>>>(in, out, states,
                                  reinterpret_cast<uint32_t *>(states + tiles));
  });

  int *const locks = zeros<int>(bins);
  uint32_t *const counts = zeros<uint32_t>(bins);
  measure("locked_counts", counts, bins, [&] {
    locked_counts<<<count / 4 / threads, threads>>>(in, locks, counts, bins);
  });

  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  float *a = uniform<float>(count, 0, 1), *b = zeros<float>(count);
  void *arguments[] = {&a, &b, &count};
  measure("grid_steps", a, count, [&] {
    check(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(grid_steps),
                                      2 * device.multiProcessorCount, threads,
                                      arguments));
  });
}
