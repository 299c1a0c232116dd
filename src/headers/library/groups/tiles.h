// Cooperative groups: tiles, which are aligned runs of a warp's lanes, or of a block's warps.
#pragma cu2cl needs cooperative_groups

namespace cooperative_groups {

// Tiles of several warps have shared memory of their own here, and need none of this.
template <unsigned MaxBlockSize = 1024> struct [[cu2cl::own_layout]] block_tile_memory {};
template <unsigned MaxBlockSize> thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
    return {};
}

template <unsigned Size, class Parent = void> struct [[cu2cl::own_layout]] thread_block_tile {
    static_assert(Size >= 1 && Size <= 1024 && (Size & (Size - 1)) == 0,
                  "a tile's size must be a power of two, up to 1024");

    thread_block_tile() = delete;

    unsigned tile, tiles;

    thread_block_tile(unsigned tile, unsigned tiles) : tile(tile), tiles(tiles) {}
    template <class Other>
    thread_block_tile(const thread_block_tile<Size, Other>& other) : tile(other.tile), tiles(other.tiles) {}

    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }
    static unsigned thread_rank() { return cu2cl::rank_in_block() % Size; }
    unsigned meta_group_rank() const { return tile; }
    unsigned meta_group_size() const { return tiles; }

    static unsigned first_lane() { return cu2cl::rank_in_warp() / Size * Size; }
    static unsigned lanes() {
        static_assert(Size <= 32, "a tile of more than 32 threads does not have this operation");
        if constexpr (Size == 32) return 0xffffffffu;
        else return 0xffffffffu >> (32 - Size) << first_lane();
    }

    static void sync() {
        if constexpr (Size <= 32) __syncwarp(lanes());
        else cu2cl::tile_barrier<Size>();
    }

    template <class T> static T shfl(T value, int rank) {
        if constexpr (Size <= 32) return cu2cl::shuffle_from(lanes(), value, rank, Size);
        else return cu2cl::from_warp<Size>(value, rank % 32u, rank % Size / 32);
    }
    template <class T> static T shfl_up(T value, unsigned delta) {
        return cu2cl::shuffle_up(lanes(), value, delta, Size);
    }
    template <class T> static T shfl_down(T value, unsigned delta) {
        return cu2cl::shuffle_down(lanes(), value, delta, Size);
    }
    template <class T> static T shfl_xor(T value, unsigned bits) {
        return cu2cl::shuffle_xor(lanes(), value, bits, Size);
    }

    static int any(int predicate) {
        if constexpr (Size <= 32) {
            return __any_sync(lanes(), predicate);
        } else {
            unsigned warp = cu2cl::rank_in_warp() % (Size / 32);
            return __any_sync(~0u, cu2cl::from_warp<Size>(__any_sync(~0u, predicate), 0, warp));
        }
    }
    static int all(int predicate) {
        if constexpr (Size <= 32) return __all_sync(lanes(), predicate);
        else return !any(!predicate);
    }
    static unsigned ballot(int predicate) { return __ballot_sync(lanes(), predicate) >> first_lane(); }

    template <class T> static unsigned match_any(T value) {
        return __match_any_sync(lanes(), value) >> first_lane();
    }
    template <class T> static unsigned match_all(T value, int& are_equal) {
        return __match_all_sync(lanes(), value, &are_equal) >> first_lane();
    }

    operator thread_group() const { return {lanes(), thread_rank(), Size}; }
};

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    if constexpr (Size > 32) cu2cl::start_tiles<Size>(parent);
    return thread_block_tile<Size, Parent>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size);
}

inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    unsigned tile = parent.thread_rank() / size, lanes = 0;
    for (unsigned lane = 0, rank = 0; lane < 32; lane++)
        if (parent.members >> lane & 1) lanes |= unsigned(rank++ / size == tile) << lane;
    return {lanes, tile, (parent.size() + size - 1) / size};
}

inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
    unsigned first_lane = cu2cl::rank_in_warp() & -size;
    unsigned lanes = 0xffffffffu >> (32 - size) << first_lane;
    if (parent.lanes != 0) return tiled_partition(coalesced_group{parent.lanes, 0, 1}, size);
    unsigned rank = parent.rank % size, rest = parent.count - (parent.rank - rank);
    return {lanes, rank, rest < size ? rest : size};
}

}  // namespace cooperative_groups
