// The barriers of tiles that have several warps.

namespace cu2cl {

#if __CU2CL_NVIDIA__
// The hardware has too few barriers for all tiles and the program's own, so warps count themselves.
template <unsigned Size> unsigned* tile_arrivals() {
    __shared__ unsigned arrivals[1024 / Size];
    return &arrivals[rank_in_block() / Size];
}

template <unsigned Size, class Parent> void start_tiles(const Parent& parent) {
    parent.sync();
    if (rank_in_block() % Size == 0) *tile_arrivals<Size>() = 0;
    parent.sync();
}

template <unsigned Size> void tile_barrier() {
    __syncwarp();
    if (rank_in_warp() == 0) {
        unsigned* arrivals = tile_arrivals<Size>();
        __threadfence_block();
        unsigned last = atomicAdd(arrivals, 1) | (Size / 32 - 1);
        while ((int)(*(volatile unsigned*)arrivals - last) <= 0) {
        }
        __threadfence_block();
    }
    __syncwarp();
}
#else
template <unsigned Size, class Parent> void start_tiles(const Parent&) {}

template <unsigned Size> void tile_barrier() {
    named_barrier(16 + 1024 / Size + rank_in_block() / Size, Size);
}
#endif

// Each warp of a tile offers the value of one lane, and each thread gets that of the warp it names.
template <unsigned Size, class T> T from_warp(T value, unsigned offering_lane, unsigned warp) {
    __shared__ T offers[32];
    if (rank_in_warp() == offering_lane) offers[rank_in_block() / 32] = value;
    tile_barrier<Size>();
    value = offers[rank_in_block() / Size * (Size / 32) + warp];
    tile_barrier<Size>();
    return value;
}

}  // namespace cu2cl
