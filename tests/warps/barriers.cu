// Barriers for a part of a block, and those at which a thread need not wait.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/semaphore>
#include <cuda_awbarrier_primitives.h>

#include "expect.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

// Block: 64 1 1
__global__ void ptx_producer_and_consumer(Report* report) {
    __shared__ int slot[32];
    int t = THREAD;
    for (int round = 0; round < 3; round++) {
        if (t < 32) {
            slot[t] = input(t) + round;
            asm volatile("bar.arrive 1, 64;" ::: "memory");
            asm volatile("bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("barrier.cta.sync 1, 64;" ::: "memory");
            EXPECT(slot[63 - t], input(63 - t) + round);
            asm volatile("barrier.arrive 2, 64;" ::: "memory");
        }
    }
}

// Block: 128 1 1
__global__ void ptx_votes(Report* report) {
    __shared__ int slot[128];
    int t = THREAD, half = t / 64, count, all, any;
    asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, 70; bar.red.popc.u32 %0, 0, p; }" : "=r"(count) : "r"(t));
    EXPECT(count, 70);
    asm volatile("{ .reg .pred p, q; setp.lt.s32 p, %3, 70;"
                 "  bar.red.popc.u32 %0, %4, 64, !p;"
                 "  bar.red.and.pred q, %4, 64, p; selp.s32 %1, 1, 0, q;"
                 "  barrier.red.or.aligned.pred q, %4, 64, !p; selp.s32 %2, 1, 0, q; }"
                 : "=&r"(count), "=&r"(all), "=&r"(any) : "r"(t), "r"(half + 1));
    EXPECT(count * 100 + all * 10 + any, half ? 5801 : 10);

    slot[t] = input(t);
    asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
    EXPECT(slot[t ^ 31], input(t ^ 31));
    __barrier_sync_count(3 + half, 64);
    EXPECT(slot[t ^ 63], input(t ^ 63));
    __barrier_sync(5);
    EXPECT(slot[t ^ 127], input(t ^ 127));
}

// Block: 32 8 1
__global__ void large_tiles(Report* report) {
    __shared__ cg::block_tile_memory<256> memory;
    auto half = cg::tiled_partition<128>(cg::this_thread_block(memory));
    int t = THREAD, x = input(t);
    if (half.meta_group_rank() == 0) {
        EXPECT(cg::reduce(half, x, cg::plus<int>()), sum_of(0, 128));
        EXPECT(cg::inclusive_scan(half, x), sum_of(0, t + 1));
        EXPECT(cg::exclusive_scan(half, x), sum_of(0, t));
        EXPECT(half.shfl(x, 77), input(77));
    } else {
        auto quarter = cg::tiled_partition<64>(half);
        int first = t / 64 * 64;
        for (int round = 0; round <= (int)quarter.meta_group_rank(); round++)
            EXPECT(quarter.shfl(x, 40 + round), input(first + 40 + round));
        EXPECT(quarter.any(t == 170) != 0, first == 128);
        EXPECT(quarter.all(t != 170) != 0, first == 192);
    }
}

// Block: 48 1 1
__global__ void phases(Report* report) {
    __shared__ Barrier barrier;
    __shared__ int slot[48];
    int t = THREAD;
    auto block = cg::this_thread_block();
    if (t == 0) init(&barrier, 48);
    block.barrier_wait(block.barrier_arrive());
    slot[t] = input(t);
    auto token = barrier.arrive();
    barrier.wait(std::move(token));
    EXPECT(slot[47 - t], input(47 - t));
    if (t >= 10) return barrier.arrive_and_drop();
    barrier.arrive_and_wait();
    slot[t] = -t;
    (void)barrier.arrive();
    barrier.wait_parity(false);
    EXPECT(slot[9 - t], t - 9);
}

// Block: 40 1 1
__global__ void completion(Report* report) {
    __shared__ int slot[40], total;
    auto add_up = [&] {
        for (int value : slot) total += value;
    };
    using Summing = cuda::barrier<cuda::thread_scope_block, decltype(add_up)>;
    __shared__ long long storage[sizeof(Summing) / 8];
    Summing* barrier = (Summing*)storage;
    int t = THREAD;
    if (t == 0) {
        total = 0;
        init(barrier, 40, add_up);
    }
    __syncthreads();
    for (int round = 1; round <= 3; round++) {
        slot[t] = input(t);
        barrier->arrive_and_wait();
        EXPECT(total, round * sum_of(0, 40));
    }
}

// Block: 64 1 1
__global__ void primitives(Report* report) {
    __shared__ __mbarrier_t barrier;
    __shared__ int slot[64];
    int t = THREAD;
    if (t == 0) __mbarrier_init(&barrier, 64);
    __syncthreads();
    slot[t] = input(t);
    __mbarrier_token_t token = t < 5 ? __mbarrier_arrive(&barrier) : __mbarrier_arrive_and_drop(&barrier);
    if (t >= 5) return;
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
    EXPECT(slot[63 - t], input(63 - t));
    slot[t] = -t;
    token = __mbarrier_arrive(&barrier);
    // Before sm_90, CUDA traps on a test by parity.
#if __CUDA_ARCH__ >= 900
    while (!__mbarrier_test_wait_parity(&barrier, true)) {
    }
#else
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
#endif
    EXPECT(slot[4 - t], t - 4);
}

// Block: 40 1 1
__global__ void latches_and_semaphores(Report* report) {
    using Latch = cuda::latch<cuda::thread_scope_block>;
    using Lock = cuda::binary_semaphore<cuda::thread_scope_block>;
    using Seats = cuda::counting_semaphore<cuda::thread_scope_block>;
    __shared__ long long storage[3];
    __shared__ int total, seated;
    __shared__ cuda::atomic<int, cuda::thread_scope_block> turn;
    int t = THREAD;
    if (t == 0) {
        new (storage) Latch(40), new (storage + 1) Lock(1), new (storage + 2) Seats(3);
        total = seated = 0;
        turn.store(39);
    }
    __syncthreads();
    Latch& latch = *(Latch*)storage;
    Lock& lock = *(Lock*)(storage + 1);
    Seats& seats = *(Seats*)(storage + 2);

    seats.acquire();
    EXPECT(atomicAdd(&seated, 1) < 3, true);
    lock.acquire();
    total += input(t);
    EXPECT(lock.try_acquire() || latch.try_wait(), false);
    lock.release();
    atomicSub(&seated, 1);
    seats.release();
    latch.arrive_and_wait();
    EXPECT(total, sum_of(0, 40));

    for (int now; (now = turn.load()) != t;) turn.wait(now);
    EXPECT(turn.exchange(t - 1), t);
    turn.notify_all();
}

static_assert(sizeof(Barrier) == 8 && alignof(Barrier) == 8 && sizeof(cuda::std::barrier<>) == 8);
static_assert(sizeof(cuda::barrier<cuda::thread_scope_device, void (*)()>) == 32);
static_assert(sizeof(cuda::std::latch) == 8 && sizeof(cuda::std::counting_semaphore<>) == 8);
static_assert(sizeof(cuda::std::binary_semaphore) == 4 && Barrier::max() == (1 << 20) - 1);
