// The barrier of the whole grid.

namespace cu2cl {

// The host makes one for each launch.
struct GridState {
    unsigned arrivals, is_cooperative;
};

[[cu2cl::buffer("grid")]] __device__ GridState grid_state;

inline bool is_cooperative() { return grid_state.is_cooperative; }

#if __CU2CL_NVIDIA__
// The blocks of a cooperative launch all run at once. What they add at one barrier comes to 2^31,
// so the count's top bit changes when the last has come.
inline void grid_barrier() {
    __syncthreads();
    if (rank_in_block() == 0) {
        if (!is_cooperative()) __trap();
        bool is_first = (blockIdx.x | blockIdx.y | blockIdx.z) == 0;
        unsigned others = gridDim.x * gridDim.y * gridDim.z - 1;
        __threadfence();
        unsigned before = atomicAdd(&grid_state.arrivals, is_first ? 0x80000000u - others : 1);
        while (!((*(volatile unsigned*)&grid_state.arrivals ^ before) >> 31)) {
        }
        __threadfence();
    }
    __syncthreads();
}
#else
[[cu2cl::collective("grid_barrier")]] void grid_barrier();
#endif

}  // namespace cu2cl
