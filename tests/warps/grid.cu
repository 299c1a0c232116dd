// Waits between blocks, in a cooperative launch.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/semaphore>

#include "expect.cuh"

namespace cg = cooperative_groups;

__device__ int slots[2][40], total;
__device__ cuda::barrier<cuda::thread_scope_device> barrier;
__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);

// Block: 40 1 1
__global__ void rounds(Report* report) {
    cg::grid_group grid = cg::this_grid();
    EXPECT(grid.is_valid(), true);
    int t = THREAD, other = 1 - blockIdx.x;
    for (int round = 0; round < 3; round++) {
        slots[blockIdx.x][t] = 100 * blockIdx.x + t + round;
        grid.sync();
        EXPECT(slots[other][39 - t], 100 * other + 39 - t + round);
        grid.barrier_wait(grid.barrier_arrive());
    }
}

// Block: 40 1 1
__global__ void device_scope(Report* report) {
    cg::grid_group grid = cg::this_grid();
    if (grid.thread_rank() == 0) init(&barrier, 80);
    cg::sync(grid);
    lock.acquire();
    total += grid.thread_rank();
    lock.release();
    barrier.arrive_and_wait();
    EXPECT(total, 79 * 40);
}
