#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "expect.cuh"

namespace cg = cooperative_groups;

struct Triple {
    char tag;
    short a, b;
};

__device__ int neighbour(cg::thread_group group, int* scratch, int x) {
    scratch[group.thread_rank()] = x;
    group.sync();
    x = scratch[(group.thread_rank() + 1) % group.size()];
    group.sync();
    return x;
}

// Block: 16 4 1
__global__ void tiles(Report* report) {
    __shared__ int scratch[64], copy[64];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto octet = cg::tiled_partition<8>(warp);
    int t = THREAD, first = t / 8 * 8, x = input(t);
    EXPECT(cg::this_grid().thread_rank(), 64 * blockIdx.x + t);
    EXPECT(octet.meta_group_rank() * 10 + octet.meta_group_size(), t % 32 / 8 * 10 + 4);
    EXPECT(cg::reduce(warp, x, cg::plus<int>()), sum_of(t / 32 * 32, t / 32 * 32 + 32));
    EXPECT(cg::reduce(octet, t, cg::less<int>()), first);
    EXPECT(cg::exclusive_scan(octet, x), sum_of(first, t));
    EXPECT(octet.ballot(t % 8 < 3), 7);
    EXPECT(octet.shfl(Triple{1, 2, (short)x}, 3).b, input(first + 3));
    EXPECT(neighbour(block, scratch, x), input((t + 1) % 64));
    EXPECT(neighbour(cg::tiled_partition(block, 8), scratch + first, x), input(first + (t + 1) % 8));
    cg::sync(block);
    cg::memcpy_async(block, copy, scratch, sizeof copy);
    cg::wait(block);
    EXPECT(copy[63 - t], input(63 - t));
}

// Block: 64 1 1
__global__ void coalesced(Report* report) {
    int t = THREAD, lane = t % 32;
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    EXPECT(cg::labeled_partition(warp, lane % 3).thread_rank(), lane / 3);
    EXPECT(cg::binary_partition(warp, lane < 5).size(), lane < 5 ? 5 : 27);
    if (lane % 3 != 1) return;
    cg::coalesced_group group = cg::coalesced_threads();
    EXPECT(group.size() * 100 + group.thread_rank(), 1100 + lane / 3);
    EXPECT(group.shfl(lane, 2), 7);
    EXPECT(group.ballot(lane > 10), 0x7f0);
    EXPECT(cg::inclusive_scan(group, 2), 2 * (lane / 3 + 1));
    EXPECT(cg::reduce(group, lane, cg::greater<int>()), 31);
}

// Block: 256 1 1
__global__ void tiles_of_several_warps(Report* report) {
    __shared__ cg::block_tile_memory<256> memory;
    __shared__ int scratch[256];
    auto half = cg::tiled_partition<128>(cg::this_thread_block(memory));
    int t = THREAD, first = t / 128 * 128;
    EXPECT(half.meta_group_rank() * 1000 + half.thread_rank(), t / 128 * 1000 + t % 128);
    EXPECT(cg::reduce(half, input(t), cg::plus<int>()), sum_of(first, first + 128));
    if (half.meta_group_rank() == 1) {
        scratch[t] = cg::reduce(cg::tiled_partition<64>(half), t, cg::greater<int>());
        half.sync();
        EXPECT(scratch[t ^ 64], (t ^ 64) | 63);
    }
}
