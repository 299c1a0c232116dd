// Asynchronous copies that each thread waits for itself.
#include <cuda/pipeline>
#include <cuda_pipeline.h>

#include "expect.cuh"

__device__ int4 source[2][64];

// Block: 64 1 1
__global__ void thread_pipeline(Report* report) {
    __shared__ int4 copy[64];
    __shared__ short halves[64];
    int t = THREAD;
    int4* mine = &source[blockIdx.x][t];
    *mine = {input(t), 1, 2, t};
    __syncthreads();
    auto pipe = cuda::make_pipeline();
    pipe.producer_acquire();
    cuda::memcpy_async(&copy[t], mine, cuda::aligned_size_t<16>(16), pipe);
    pipe.producer_commit();
    pipe.producer_acquire();
    cuda::memcpy_async((void*)&halves[t], &mine->w, 2, pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    EXPECT(copy[t].x, input(t));
    pipe.consumer_release();
    cuda::pipeline_consumer_wait_prior<0>(pipe);
    __syncthreads();
    EXPECT(halves[63 - t] + copy[t ^ 1].w, 63 - t + (t ^ 1));
}

// Block: 64 1 1
__global__ void primitives(Report* report) {
    __shared__ int4 copy[64];
    int t = THREAD;
    source[blockIdx.x][t] = {input(t), 0x01020304, 5, 6};
    copy[t] = {-1, -1, -1, -1};
    __syncthreads();
    __pipeline_memcpy_async(&copy[t], &source[blockIdx.x][t], 8, 2);
    __pipeline_memcpy_async(&copy[t].w, &source[blockIdx.x][t].z, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    EXPECT(copy[t].x, input(t));
    EXPECT(copy[t].y == 0x0304 && copy[t].z == -1 && copy[t].w == 5, true);
}

static_assert(sizeof(cuda::pipeline<cuda::thread_scope_thread>) == 2);
