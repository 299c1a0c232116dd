#include "expect.cuh"

__device__ int warp_sum(int x) {
    for (int bits = 16; bits > 0; bits /= 2) x += __shfl_xor_sync(ALL, x, bits);
    return x;
}

// Block: 96 1 1
__global__ void early_return(Report* report) {
    __shared__ int tile[96];
    int t = THREAD, count = 50 + blockIdx.x;
    if (t >= count) return;
    tile[t] = input(t);
    __syncthreads();
    EXPECT(tile[count - 1 - t], input(count - 1 - t));
    EXPECT(__syncthreads_count(1), count);
}

// Block: 64 1 1
__global__ void return_in_a_loop(Report* report) {
    __shared__ int sums[64];
    int t = THREAD;
    sums[t] = input(t);
    __syncthreads();
    for (int half = 32; half > 0; half /= 2) {
        if (t >= half) return;
        sums[t] += sums[t + half];
        __syncthreads();
    }
    EXPECT(sums[0], sum_of(0, 64));
}

// Block: 64 1 1
__global__ void a_barrier_waits_for_those_who_leave(Report* report) {
    __shared__ int tile[32];
    int t = THREAD;
    if (t < 32) {
        __syncthreads();
        EXPECT(tile[t], input(t + 32));
    } else {
        tile[t - 32] = input(t);
    }
}

// Block: 64 1 1
__global__ void both_sides_hold_barriers(Report* report) {
    __shared__ int tile[64], flags[64];
    int t = THREAD;
    flags[t] = blockIdx.x;
    if (flags[t]) {
        tile[t] = input(t);
        __syncthreads();
        EXPECT(tile[63 - t], input(63 - t));
    } else {
        tile[63 - t] = input(t);
        __syncthreads();
        EXPECT(tile[t], input(63 - t));
    }
}

// Block: 32 3 1
__global__ void warps_apart(Report* report) {
    int t = THREAD, warp = t / 32, x = input(t), sum = sum_of(warp * 32, warp * 32 + 32);
    if (warp == 1) EXPECT(warp_sum(x), sum);
    EXPECT(warp != 0 && warp_sum(x) == sum, warp != 0);
    EXPECT(warp == 2 ? warp_sum(1) : warp_sum(2), warp == 2 ? 32 : 64);
    int total = 0;
    for (int round = 0; round < warp; round++) total += warp_sum(x);
    EXPECT(total, warp * sum);
    if (t % 32 < 8) EXPECT(__activemask(), 0xff);
}

// A thread that has left would fault here, or divide by zero.
// Block: 64 1 1
__global__ void the_inactive_evaluate_nothing(Report* report) {
    int t = THREAD, mine = input(t);
    const int* pointer = t < 32 ? &mine : nullptr;
    if (t >= 32) return;
    EXPECT(warp_sum(*pointer / (1 - t / 32)), sum_of(0, 32));
}

// No thread of the second block enters the loop, whose bound is then enormous.
// Block: 32 1 1
__global__ void a_loop_that_nobody_enters(Report* report) {
    int t = THREAD, rounds = 0;
    if (t + 32 * blockIdx.x >= 32) return;
    for (size_t round = 0; round < (size_t)3 - 4 * blockIdx.x; round++) rounds += __syncthreads_or(1);
    EXPECT(rounds, 3);
}

__device__ void add_thread(int& value) { value += THREAD / 32; }

// Block: 64 1 1
__global__ void a_bound_changed_through_a_reference(Report* report) {
    int rounds = 1, total = 0;
    add_thread(rounds);
    for (int round = 0; round < rounds; round++) total += warp_sum(1);
    EXPECT(total, 32 * (1 + THREAD / 32));
}

__device__ void finish_in_lock_step(volatile int* sums, int t) {
    sums[t] += sums[t + 32];
    sums[t] += sums[t + 16];
    sums[t] += sums[t + 8];
    int sum = sums[t];
    sums[t] = sum = sum + sums[t + 4];
    sum += sums[t + 2];
    sums[t] = sum;
    if (t == 0) sums[0] += sums[1];
}

// Block: 64 1 1
__global__ void lock_step(Report* report) {
    __shared__ int sums[64];
    int t = THREAD;
    sums[t] = input(t);
    __syncthreads();
    if (t < 32) finish_in_lock_step(sums, t);
    if (t == 0) EXPECT(sums[0], sum_of(0, 64));
}

// Block: 64 1 1
__global__ void rings(Report* report) {
    __shared__ int ring[2][32];
    int warp = THREAD / 32, lane = THREAD % 32, x = input(THREAD);
    for (int round = 0; round <= warp; round++) {
        ring[warp][lane] = x;
        __syncwarp();
        x = ring[warp][(lane + 1) % 32];
        __syncwarp();
    }
    EXPECT(x, input(warp * 32 + (lane + warp + 1) % 32));
}

__device__ __noinline__ void store_if(int* place, int value, bool is_set) {
    if (is_set) *place = value;
}

// Block: 64 1 1
__global__ void set_by_one_lane(Report* report) {
    __shared__ int tickets;
    int lane = THREAD % 32, base, stored = -1, pair[2];
    float3 point;
    if (THREAD == 0) tickets = 0;
    __syncthreads();
    if (lane == 0) base = atomicAdd(&tickets, 32);
    EXPECT(__shfl_sync(ALL, base, 0) % 32, 0);
    if (lane == 1) pair[1] = atomicAdd(&tickets, 64);
    EXPECT(__shfl_sync(ALL, pair[1], 1) % 32, 0);
    if (lane == 2) point.y = atomicAdd(&tickets, 128) % 32 + 5;
    EXPECT(__shfl_sync(ALL, point.y, 2), 5);
    store_if(&stored, base, lane == 0);
    EXPECT(stored == -1, lane != 0);
    __syncthreads();
    EXPECT(tickets, 2 * (32 + 64 + 128));
}
