// Cooperative groups. Each warp takes the mean out of one row.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void __launch_bounds__(128) centre(float* rows, int width) {
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    float* row = rows + (blockIdx.x * warp.meta_group_size() + warp.meta_group_rank()) * width;

    float sum = 0;
    for (int i = warp.thread_rank(); i < width; i += warp.size()) sum += row[i];
    float mean = cg::reduce(warp, sum, cg::plus<float>()) / width;
    for (int i = warp.thread_rank(); i < width; i += warp.size()) row[i] -= mean;
}
