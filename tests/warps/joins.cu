// Branches on the thread after barriers that a whole block may skip, which PoCL needs help with.
#include "expect.cuh"

__device__ int values[2][64];

#define START                                    \
    int t = THREAD, *own = &values[blockIdx.x][t]; \
    bool stays = true;                           \
    *own = 1

#define PART_WAYS       \
    __syncthreads();    \
    stays = t >= 32;    \
    if (stays) *own += 5

// The test that follows is one that an optimiser can decide on each way to it.
#define FINISH(turns)                       \
    if (stays) *own *= 3;                   \
    __syncthreads();                        \
    EXPECT(*own, blockIdx.x == 0 ? 3 : t >= 32 ? 3 + 15 * turns : 1)

// Block: 64 1 1
__global__ void after_a_branch(Report* report) {
    START;
    if (blockIdx.x) { PART_WAYS; }
    FINISH(1);
}

// Block: 64 1 1
__global__ void after_a_loop(Report* report) {
    START;
    for (int turn = 0; turn < blockIdx.x * gridDim.x; turn++) { PART_WAYS; }
    FINISH(2);
}

// Block: 64 1 1
__global__ void after_a_label(Report* report) {
    START;
    if (blockIdx.x == 0) goto skipped;
    PART_WAYS;
skipped:
    FINISH(1);
}

__device__ void unless_first(int t, int* own, bool& stays) {
    if (blockIdx.x == 0) return;
    PART_WAYS;
}

// Block: 64 1 1
__global__ void after_a_return(Report* report) {
    START;
    unless_first(t, own, stays);
    FINISH(1);
}
