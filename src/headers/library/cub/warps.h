// CUB: reductions and scans over a warp, or over a part of one.
#pragma cu2cl needs cub

namespace cub {

// A warp is cut into parts whose size is a power of two; of any other size it has one part.
template <int Threads> struct LogicalWarp {
    static constexpr int width = (Threads & (Threads - 1)) == 0 ? Threads : 32;

    static int rank() { return cu2cl::rank_in_warp() % width; }
    static unsigned lanes() {
        return 0xffffffffu >> (32 - Threads) << (cu2cl::rank_in_warp() / width * width);
    }
};

// A whole warp has an instruction for these.
template <class T, class Op> constexpr bool is_word_sum = false;
template <> constexpr bool is_word_sum<int, Sum> = true;
template <> constexpr bool is_word_sum<unsigned, Sum> = true;

template <class T, int Threads = 32, int Arch = 0> struct [[cu2cl::own_layout]] WarpReduce {
    using Warp = LogicalWarp<Threads>;
    static constexpr Room room = cub::room_for_warp<T>(Threads, 1);
    struct TempStorage : Slots<char, room.size, room.alignment> {};

    WarpReduce(TempStorage&) {}

    template <class Op> static T Reduce(T value, Op op, int valid = Threads) {
        if constexpr (Threads == 32 && is_word_sum<T, Op>) {
            return __reduce_add_sync(Warp::lanes(), Warp::rank() < valid ? value : T());
        } else {
            for (int delta = 1; delta < Threads; delta *= 2) {
                T after = cu2cl::shuffle_down(Warp::lanes(), value, delta, Warp::width);
                if (Warp::rank() + delta < valid && Warp::rank() + delta < Threads) value = op(value, after);
            }
            return value;
        }
    }

    static T Sum(T value, int valid = Threads) { return Reduce(value, cub::Sum(), valid); }
    static T Max(T value, int valid = Threads) { return Reduce(value, cub::Max(), valid); }
    static T Min(T value, int valid = Threads) { return Reduce(value, cub::Min(), valid); }
};

template <class T, int Threads = 32, int Arch = 0> struct [[cu2cl::own_layout]] WarpScan {
    using Warp = LogicalWarp<Threads>;
    static constexpr Room room = cub::room_for_warp<T>(Threads, 0);
    struct TempStorage : Slots<char, room.size, room.alignment> {};

    WarpScan(TempStorage&) {}

    static T Broadcast(T value, unsigned rank) {
        return cu2cl::shuffle_from(Warp::lanes(), value, rank, Warp::width);
    }

    template <class Op> static void InclusiveScan(T value, T& inclusive, Op op) {
        for (int delta = 1; delta < Threads; delta *= 2) {
            T before = cu2cl::shuffle_up(Warp::lanes(), value, delta, Warp::width);
            if (Warp::rank() >= delta) value = op(before, value);
        }
        inclusive = value;
    }

    template <class Op> static void InclusiveScan(T value, T& inclusive, Op op, T& total) {
        InclusiveScan(value, inclusive, op);
        total = Broadcast(inclusive, Threads - 1);
    }

    // Without an initial value, the first lane's exclusive result is unspecified.
    template <class Op> static void Scan(T value, T& inclusive, T& exclusive, Op op) {
        InclusiveScan(value, inclusive, op);
        exclusive = cu2cl::shuffle_up(Warp::lanes(), inclusive, 1, Warp::width);
    }

    template <class Op> static void ExclusiveScan(T value, T& exclusive, Op op) {
        Scan(value, value, exclusive, op);
    }

    template <class Op> static void ExclusiveScan(T value, T& exclusive, T initial, Op op) {
        Scan(value, value, exclusive, op);
        exclusive = Warp::rank() == 0 ? initial : T(op(initial, exclusive));
    }

    template <class Op> static void ExclusiveScan(T value, T& exclusive, T initial, Op op, T& total) {
        Scan(value, value, exclusive, op);
        exclusive = Warp::rank() == 0 ? initial : T(op(initial, exclusive));
        total = Broadcast(value, Threads - 1);
    }

    static void InclusiveSum(T value, T& sum) { InclusiveScan(value, sum, Sum()); }
    static void InclusiveSum(T value, T& sum, T& total) { InclusiveScan(value, sum, Sum(), total); }
    static void ExclusiveSum(T value, T& sum) { ExclusiveScan(value, sum, T(), Sum()); }
    static void ExclusiveSum(T value, T& sum, T& total) { ExclusiveScan(value, sum, T(), Sum(), total); }
};

}  // namespace cub
