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

    static constexpr int warps = (threads + 31) / 32, others = threads > 32 ? threads - 32 : 1;
    static constexpr Room for_warp = cub::room_for_warp<T>(threads < 32 ? threads : 32, 1);
    static constexpr Room for_warps =
        room_for_both({warps * for_warp.size, for_warp.alignment}, cub::room_for<T>(warps + 1));
    static constexpr Room for_runs =
        room_for_either(cub::room_for_warp<T>(Runs::runs, 1), cub::room_for_runs<T>(threads, Runs::length));
    static constexpr Room for_others =
        room_for_both(room_for<char>(1), cub::room_for_runs<T>(others, (others + 31) / 32));
    static constexpr Room room = whole_room(Algorithm == BLOCK_REDUCE_WARP_REDUCTIONS ? for_warps
                                            : Algorithm == BLOCK_REDUCE_RAKING ? for_runs
                                                                               : room_for_either(for_runs, for_others));
    struct TempStorage : Slots<SlotFor<T>, room.size, room.alignment> {};

    T* slots;

    BlockReduce(TempStorage& storage) : slots((T*)storage.slots) {}
    BlockReduce() {
        __shared__ TempStorage own;
        slots = (T*)own.slots;
    }

    // Each warp reduces its own values, and the warps' results are combined in order.
    template <class Op> T by_warps(T value, Op op, int valid) {
        int rank = cu2cl::rank_in_block();
        value = WarpReduce<T>::Reduce(value, op, valid - rank / 32 * 32);
        if (rank % 32 == 0) slots[rank / 32] = value;
        __syncthreads();
        if (rank == 0)
            for (int warp = 1; warp * 32 < valid; warp++) value = op(value, slots[warp]);
        return value;
    }

    template <class Op> T by_runs(T value, Op op, int valid) {
        int rank = cu2cl::rank_in_block();
        slots[rank] = value;
        __syncthreads();
        if (rank >= 32) return value;
        constexpr bool commutes = Algorithm == BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY && threads % 32 == 0;
        if (commutes && valid == threads) {
            // A lane starts with its own value, and the runs hold the other warps'.
            T run[Runs::length] = {value};
            for (int i = 1; i < Runs::length; i++) run[i] = slots[31 + rank * (Runs::length - 1) + i];
            value = cub::reduce_in_thread<Runs::length>(run, op);
        } else {
            value = Runs::total(slots, rank, valid, op);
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
