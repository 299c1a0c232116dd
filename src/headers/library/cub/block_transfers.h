// CUB: loading and storing a block's tile of items. The algorithms differ in speed alone, except
// that the striped ones give neighbouring items to neighbouring threads.
#pragma cu2cl needs cub

namespace cub {

enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

// Where a thread's item stands in the tile.
template <int Threads, int Items, bool IsStriped> int place_in_tile(int item) {
    return IsStriped ? item * Threads + cu2cl::rank_in_block() : cu2cl::rank_in_block() * Items + item;
}

// The transposing algorithms stage the items of the block, or of one warp at a time. Where a thread's
// are a power of two above four, there is a gap after every 32.
template <class T> constexpr Room room_for_tile(size_t threads, size_t items) {
    return whole_room(
        cub::room_for<T>(threads * items + (items > 4 && (items & (items - 1)) == 0 ? threads * items / 32 : 0)),
        16);
}

template <class T, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1, int Arch = 0>
struct [[cu2cl::own_layout]] BlockLoad {
    static constexpr int staged =
        Algorithm == BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED && X * Y * Z > 32 ? 32 : X * Y * Z;
    static constexpr Room room = Algorithm < BLOCK_LOAD_TRANSPOSE
        ? room_for<char>(1)
        : cub::room_for_tile<T>(staged, Items);
    struct TempStorage : Slots<char, room.size, room.alignment> {};

    BlockLoad() {}
    BlockLoad(TempStorage&) {}

    template <class Iterator> static void Load(Iterator tile, T (&items)[Items], int valid = X * Y * Z * Items) {
        for (int i = 0; i < Items; i++) {
            int place = place_in_tile<X * Y * Z, Items, Algorithm == BLOCK_LOAD_STRIPED>(i);
            if (place < valid) items[i] = tile[place];
        }
    }

    template <class Iterator, class Default>
    static void Load(Iterator tile, T (&items)[Items], int valid, Default otherwise) {
        for (int i = 0; i < Items; i++) items[i] = otherwise;
        Load(tile, items, valid);
    }
};

template <class T, int X, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int Arch = 0>
struct [[cu2cl::own_layout]] BlockStore {
    static constexpr int staged =
        Algorithm == BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED && X * Y * Z > 32 ? 32 : X * Y * Z;
    static constexpr Room room = Algorithm < BLOCK_STORE_TRANSPOSE
        ? room_for<char>(1)
        : whole_room(room_for_both(cub::room_for_tile<T>(staged, Items), room_for<int>(1)));
    struct TempStorage : Slots<char, room.size, room.alignment> {};

    BlockStore() {}
    BlockStore(TempStorage&) {}

    template <class Iterator> static void Store(Iterator tile, T (&items)[Items], int valid = X * Y * Z * Items) {
        for (int i = 0; i < Items; i++) {
            int place = place_in_tile<X * Y * Z, Items, Algorithm == BLOCK_STORE_STRIPED>(i);
            if (place < valid) tile[place] = items[i];
        }
    }
};

}  // namespace cub
