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

template <class T, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1, int Arch = 0>
struct [[cu2cl::own_layout]] BlockLoad {
    struct TempStorage { char unused; };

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
    struct TempStorage { char unused; };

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
