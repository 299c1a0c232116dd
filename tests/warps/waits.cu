// Threads that meet wherever they are, and wait for one another.
#include <cuda/semaphore>

#include "expect.cuh"

// Block: 70 1 1
__global__ void barriers_on_both_sides(Report* report) {
    __shared__ int board[70];
    int t = THREAD, found;
    if (t % 3 == 0) {
        board[t] = input(t);
        __syncthreads();
        found = board[69 - t];
    } else {
        board[t] = input(t);
        __syncthreads();
        found = board[69 - t];
    }
    EXPECT(found, input(69 - t));
}

// Block: 64 1 1
__global__ void shuffles_on_both_sides(Report* report) {
    int t = THREAD;
    if (t & 16) EXPECT(__shfl_xor_sync(ALL, input(t), 16), input(t - 16));
    else EXPECT(__shfl_xor_sync(ALL, input(t), 16), input(t + 16));
}

// Block: 8 5 2
__global__ void chain_through_shared_memory(Report* report) {
    __shared__ volatile int sums[81];
    int t = THREAD;
    sums[t] = t == 0 ? 0 : INT_MIN;
    __syncthreads();
    int place = 79 - t;
    while (sums[place] == INT_MIN) {}
    EXPECT(sums[place], sum_of(0, place));
    if (place < 79) sums[place + 1] = sums[place] + input(place);
}

// Block: 40 1 1
__global__ void jumps_across_barriers(Report* report) {
    int t = THREAD, turns = 0, counted = 0;
    if (t % 2) goto dispatch;
suspend:
    counted += __syncthreads_count(1);
    turns++;
dispatch:
    counted += __syncthreads_count(1);
    if (++turns < 5) goto suspend;
    // The odd threads leave after five barriers, and the others after six.
    EXPECT(counted, t % 2 ? 200 : 220);
}

// In each round only one thread gets anywhere, and it then ends.
// Block: 8 1 1
__global__ void chain_of_semaphores(Report* report) {
    __shared__ cuda::binary_semaphore<cuda::thread_scope_block> turns[8];
    __shared__ int passed;
    int t = THREAD;
    new (&turns[t]) cuda::binary_semaphore<cuda::thread_scope_block>(0);
    if (t == 0) passed = 0;
    __syncthreads();
    if (t < 7) turns[t].acquire();
    EXPECT(passed++, 7 - t);
    if (t > 0) turns[t - 1].release();
}

struct Cursor {
    const int* place;
    const char* name;
    __device__ int next() { return __shfl_xor_sync(ALL, *place++, 1) + *name++; }
};

__device__ int arrivals;

// The first block to run is parked with pointers into its own, shared and constant memory.
// Block: 32 1 1
__global__ void pointers_outlast_a_launch(Report* report) {
    __shared__ int shared[32];
    int t = THREAD, own[2] = {t, 2 * t};
    shared[t] = input(t);
    Cursor cursors[] = {{own, "ab"}, {shared + t, "cd"}};
    int first = cursors[0].next();
    if (t == 0) {
        atomicAdd(&arrivals, 1);
        while (atomicAdd(&arrivals, 0) < gridDim.x) {}
    }
    __syncwarp();
    EXPECT(first, (t ^ 1) + 'a');
    EXPECT(cursors[0].next(), 2 * (t ^ 1) + 'b');
    EXPECT(cursors[1].next(), input(t ^ 1) + 'c');
}
