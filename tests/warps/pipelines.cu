// Asynchronous copies that other threads wait for.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "expect.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 2>;

constexpr int batches = 5;
__device__ int source[2][batches][64];

__device__ void fill() {
    for (int batch = 0; batch < batches; batch++) source[blockIdx.x][batch][THREAD] = input(THREAD) + batch;
    __syncthreads();
}

// Block: 64 1 1
__global__ void with_a_barrier(Report* report) {
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int copy[2][64];
    int t = THREAD;
    if (t == 0) init(&barrier, 64);
    fill();
    cuda::memcpy_async(cg::this_thread_block(), copy[0], source[blockIdx.x][1], sizeof copy[0], barrier);
    if (t == 9) cuda::memcpy_async((void*)copy[1], source[blockIdx.x][2], sizeof copy[1], barrier);
    barrier.arrive_and_wait();
    EXPECT(copy[0][63 - t] + copy[1][t], input(63 - t) + input(t) + 3);
}

// Block: 64 1 1
__global__ void unified(Report* report) {
    __shared__ State state;
    __shared__ int copy[2][64], quitters;
    int t = THREAD;
    if (t == 0) quitters = 0;
    fill();
    auto block = cg::this_thread_block();
    auto pipe = cuda::make_pipeline(block, &state);
    for (int batch = 0, fetched = 0; batch < batches; batch++) {
        for (; fetched < batches && fetched < batch + 2; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, copy[fetched % 2], source[blockIdx.x][fetched], sizeof copy[0], pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        EXPECT(copy[batch % 2][63 - t], input(63 - t) + batch);
        pipe.consumer_release();
    }
    if (pipe.quit()) atomicAdd(&quitters, 1);
    block.sync();
    EXPECT(quitters > 0, true);
}

// Odd threads copy for the even ones.
__device__ void hand_over(Report* report, cuda::pipeline<cuda::thread_scope_block>& pipe) {
    __shared__ int copy[2][64];
    int t = THREAD;
    for (int batch = 0; batch < batches; batch++) {
        if (t % 2) {
            pipe.producer_acquire();
            cuda::memcpy_async(&copy[batch % 2][t], &source[blockIdx.x][batch][t], sizeof(int), pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            EXPECT(copy[batch % 2][63 - t], input(63 - t) + batch);
            pipe.consumer_release();
        }
    }
}

// Block: 64 1 1
__global__ void by_roles(Report* report) {
    __shared__ State state;
    fill();
    auto role = THREAD % 2 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, role);
    hand_over(report, pipe);
}

// Block: 64 1 1
__global__ void by_count(Report* report) {
    __shared__ State state;
    fill();
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, 32);
    hand_over(report, pipe);
}

static_assert(sizeof(State) == 40 && sizeof(cuda::pipeline<cuda::thread_scope_block>) == 16);
