// CUB: a reduction over a block, whose result the first thread gets.
#pragma cu2cl needs cub

namespace cub {

enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS
};

template <class T, int X, BlockReduceAlgorithm Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1,
          int Z = 1, int Arch = 0>
struct [[cu2cl::own_layout]] BlockReduce {
    static constexpr int threads = X * Y * Z;
    using Runs = Raking<T, threads, Algorithm != BLOCK_REDUCE_WARP_REDUCTIONS>;

    struct TempStorage {
        T values[Runs::is_used ? threads : (threads + 31) / 32];
    };

    TempStorage* storage;

    BlockReduce(TempStorage& storage) : storage(&storage) {}
    BlockReduce() {
        __shared__ TempStorage own;
        storage = &own;
    }

    // Each warp reduces its own values, and the warps' results are combined in order.
    template <class Op> T by_warps(T value, Op op, int valid) {
        int rank = cu2cl::rank_in_block();
        value = WarpReduce<T>::Reduce(value, op, valid - rank / 32 * 32);
        if (rank % 32 == 0) storage->values[rank / 32] = value;
        __syncthreads();
        if (rank == 0)
            for (int warp = 1; warp * 32 < valid; warp++) value = op(value, storage->values[warp]);
        return value;
    }

    template <class Op> T by_runs(T value, Op op, int valid) {
        int rank = cu2cl::rank_in_block();
        storage->values[rank] = value;
        __syncthreads();
        if (rank >= 32) return value;
        constexpr bool commutes = Algorithm == BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY && threads % 32 == 0;
        if (commutes && valid == threads) {
            // A lane starts with its own value, and the runs hold the other warps'.
            T run[Runs::length] = {value};
            for (int i = 1; i < Runs::length; i++) run[i] = storage->values[31 + rank * (Runs::length - 1) + i];
            value = cub::reduce_in_thread<Runs::length>(run, op);
        } else {
            value = Runs::total(storage->values, rank, valid, op);
        }
        return WarpReduce<T>::Reduce(value, op, (valid + Runs::length - 1) / Runs::length);
    }

    template <class Op> T Reduce(T value, Op op, int valid = threads) {
        if (valid > threads) valid = threads;
        if constexpr (Runs::is_used) return by_runs(value, op, valid);
        else return by_warps(value, op, valid);
    }

    template <int Items, class Op> T Reduce(T (&items)[Items], Op op) {
        return Reduce(cub::reduce_in_thread<Items>(items, op), op);
    }

    T Sum(T value, int valid = threads) { return Reduce(value, cub::Sum(), valid); }
    template <int Items> T Sum(T (&items)[Items]) { return Reduce(items, cub::Sum()); }
};

}  // namespace cub
