// Lanes that talk through volatile memory with no barrier, wherever the stores and loads stand.
#include "expect.cuh"

__device__ int add(volatile int* sums, int t, int distance) { return sums[t] += sums[t + distance]; }
__device__ void put(volatile int* place, int value) { *place = value; }
__device__ int get(volatile int* place) { return *place; }

// Block: 64 1 1
__global__ void within_statements(Report* report) {
    __shared__ volatile int returned[64], stepped[64], tested[64];
    int t = THREAD;
    returned[t] = stepped[t] = tested[t] = input(t);
    __syncthreads();
    if (t >= 32) return;
    int sum = 0;
    for (int distance = 32; distance > 0; distance /= 2) sum = add(returned, t, distance);
    if (t == 0) EXPECT(sum, sum_of(0, 64));

    for (int distance = 32; distance > 1; stepped[t] += stepped[t + distance], distance /= 2) {}
    int last = stepped[t] += stepped[t + 1];
    if (t == 0) EXPECT(last, sum_of(0, 64));

    int distance = 32;
    while (tested[t] += tested[t + distance], distance > 1) distance /= 2;
    if (t == 0) EXPECT(tested[0], sum_of(0, 64));
}

// Block: 64 1 1
__global__ void in_helpers(Report* report) {
    __shared__ int values[64];
    int t = THREAD;
    put(values + t, input(t));
    EXPECT(get(values + (t ^ 1)), input(t ^ 1));
    volatile int* swapped = values;
    swapped[t] = get(values + (t ^ 2));
    EXPECT(get(values + t), input(t ^ 2));
}

// Block: 32 1 1
__global__ void through_an_array_of_pointers(Report* report) {
    __shared__ int first[32], second[32];
    volatile int* buffers[2] = {first, second};
    int t = THREAD, which = blockIdx.x;
    buffers[which][t] = input(t);
    buffers[which][t] = buffers[which][31 - t];
    EXPECT(buffers[which][t], input(31 - t));
}

__device__ int partial_sums[2][32];

// Block: 32 1 1
__global__ void in_global_memory(Report* report) {
    volatile int* sums = partial_sums[blockIdx.x];
    int t = THREAD;
    sums[t] = input(t);
    for (int distance = 16; distance > 0; distance /= 2) {
        if (t < distance) sums[t] += sums[t + distance];
    }
    EXPECT(sums[0], sum_of(0, 32));
}

__device__ unsigned finished_blocks;

// Block: 32 1 1
__global__ void in_global_memory_beside_a_fence(Report* report) {
    volatile int* values = partial_sums[blockIdx.x];
    int t = THREAD;
    values[t] = input(t);
    int opposite = values[31 - t];
    __threadfence();
    if (t == 0) atomicExch(&finished_blocks, blockIdx.x);
    EXPECT(opposite, input(31 - t));
}
