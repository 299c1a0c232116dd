// Cooperative groups: the block, the grid, and the group whose kind is known only at run time.
#pragma cu2cl needs cooperative_groups

namespace cooperative_groups {

// A block, or some lanes of one warp.
struct [[cu2cl::own_layout]] thread_group {
    thread_group() = delete;

    // No lanes stand for the block.
    unsigned lanes, rank, count;

    unsigned thread_rank() const { return rank; }
    unsigned num_threads() const { return count; }
    unsigned size() const { return count; }

    void sync() const {
        if (lanes == 0) __syncthreads();
        else __syncwarp(lanes);
    }
};

struct [[cu2cl::own_layout]] thread_block {
    thread_block() = delete;

    struct arrival_token {};

    static void sync() { __syncthreads(); }
    static arrival_token barrier_arrive() { return {}; }
    static void barrier_wait(arrival_token&&) { sync(); }
    static unsigned thread_rank() { return cu2cl::rank_in_block(); }
    static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned size() { return num_threads(); }
    static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    static dim3 group_dim() { return dim_threads(); }

    operator thread_group() const { return {0, thread_rank(), size()}; }
};

struct [[cu2cl::own_layout]] grid_group {
    grid_group() = delete;

    struct arrival_token {};

    static void sync() { cu2cl::grid_barrier(); }
    static bool is_valid() { return cu2cl::is_cooperative(); }
    static arrival_token barrier_arrive() { return __syncthreads(), arrival_token(); }
    static void barrier_wait(arrival_token&&) { sync(); }

    static dim3 block_index() { return thread_block::group_index(); }
    static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static dim3 group_dim() { return dim_blocks(); }
    static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    static unsigned long long size() { return num_threads(); }

    static unsigned long long block_rank() {
        return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }

    static unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }

template <class Group> void sync(const Group& group) { group.sync(); }
template <class Group> void synchronize(const Group& group) { group.sync(); }
template <class Group> auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group& group) { return group.size(); }

}  // namespace cooperative_groups
