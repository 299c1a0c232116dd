// CUB: scans over a block.
#pragma cu2cl needs cub

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

// What precedes a block's items: nothing, a given value, or a given callback's answer to their total.
enum class ScanStart { nothing, value, answer };

template <class T, int X, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1,
          int Arch = 0>
struct [[cu2cl::own_layout]] BlockScan {
    static constexpr int threads = X * Y * Z, warps = (threads + 31) / 32;
    static constexpr bool is_raking = Algorithm != BLOCK_SCAN_WARP_SCANS || threads % 32 != 0;
    using Runs = Raking<T, threads, is_raking>;

    static constexpr Room for_warps =
        room_for_both(room_for_both(cub::room_for<T>(warps), room_for<char>(warps)), cub::room_for<T>(1));
    static constexpr Room for_runs = room_for_both(
        room_for_both(cub::room_for_warp<T>(Runs::runs, 0), cub::room_for_runs<T>(threads, Runs::length)),
        cub::room_for<T>(1));
    static constexpr Room room = is_raking ? whole_room(for_runs) : whole_room(for_warps, 32);
    struct TempStorage : Slots<SlotFor<T>, room.size, room.alignment> {};

    // The slot after those of the threads or the warps has a value for the whole block.
    static constexpr int for_all = Runs::is_used ? threads : warps;

    T* slots;

    BlockScan(TempStorage& storage) : slots((T*)storage.slots) {}
    BlockScan() {
        __shared__ TempStorage own;
        slots = (T*)own.slots;
    }

    // Each warp scans its own values, and then come the totals of the warps before it.
    template <bool IsInclusive, ScanStart Start, class Op, class Given>
    T by_warps(T value, Op op, Given& given, T& total) {
        constexpr bool has_value = Start == ScanStart::value;
        int rank = cu2cl::rank_in_block();
        T result;
        WarpScan<T>::Scan(value, value, result, op);
        if (IsInclusive) result = value;
        if (rank % 32 == 31 || rank == threads - 1) slots[rank / 32] = value;
        __syncthreads();
        T before = total = slots[0];
        for (int warp = 1; warp < warps; warp++) {
            if (warp == rank / 32) before = total;
            total = op(total, slots[warp]);
        }
        if constexpr (has_value) before = rank < 32 ? given : T(op(given, before));
        if (has_value || rank >= 32)
            result = !IsInclusive && rank % 32 == 0 ? before : T(op(before, result));
        if constexpr (Start == ScanStart::answer) {
            if (rank < 32) {
                T answer = given(total);
                if (rank == 0) slots[for_all] = answer;
            }
            __syncthreads();
            before = slots[for_all];
            result = !IsInclusive && rank == 0 ? before : T(op(before, result));
        }
        return result;
    }

    // The first warp scans the totals of the runs, and then each lane scans its run in place.
    template <bool IsInclusive, ScanStart Start, class Op, class Given>
    T by_runs(T value, Op op, Given& given, T& total) {
        constexpr bool has_start = Start != ScanStart::nothing;
        int rank = cu2cl::rank_in_block();
        slots[rank] = value;
        __syncthreads();
        if (rank < 32) {
            T before;
            WarpScan<T>::Scan(Runs::total(slots, rank, threads, op), value, before, op);
            value = WarpScan<T>::Broadcast(value, Runs::runs - 1);
            if (rank == 0) slots[for_all] = value;
            if constexpr (Start == ScanStart::answer) value = WarpScan<T>::Broadcast(given(value), 0);
            if constexpr (Start == ScanStart::value) value = given;
            if constexpr (has_start) before = rank == 0 ? value : T(op(value, before));
            int first = rank * Runs::length, rest = threads - first;
            if (rest > 0) {
                in_turn<IsInclusive>(slots + first, slots + first,
                                     rest < Runs::length ? rest : Runs::length, op, before,
                                     !has_start && rank == 0);
            }
        }
        __syncthreads();
        total = slots[for_all];
        return slots[rank];
    }

    // If nothing precedes the items, the first exclusive result is unspecified.
    template <bool IsInclusive, class Op>
    static void in_turn(const T* in, T* out, int count, Op op, T before, bool is_first) {
        for (int i = 0; i < count; i++) {
            T after = is_first && i == 0 ? in[i] : T(op(before, in[i]));
            out[i] = IsInclusive ? after : before;
            before = after;
        }
    }

    template <bool IsInclusive, ScanStart Start, int Items, class Op, class Given>
    T scan(const T* in, T* out, Op op, Given& given) {
        constexpr bool is_whole = IsInclusive && Items == 1, has_start = Start != ScanStart::nothing;
        T total, value = cub::reduce_in_thread<Items>(in, op);
        if constexpr (Runs::is_used) value = by_runs<is_whole, Start>(value, op, given, total);
        else value = by_warps<is_whole, Start>(value, op, given, total);
        if constexpr (Items == 1) {
            *out = value;
        } else {
            bool is_first = !has_start && cu2cl::rank_in_block() == 0;
            in_turn<IsInclusive>(in, out, Items, op, value, is_first);
        }
        return total;
    }

// Each scan takes one item or an array of them.
#define BLOCK_SCANS(ITEMS, IN, OUT, in_items, out_items, count) \
    template <ITEMS() class Op> void InclusiveScan(IN, OUT, Op op, T& total) { \
        total = scan<true, ScanStart::nothing, count>(in_items, out_items, op, op); \
    } \
    template <ITEMS() class Op> void InclusiveScan(IN, OUT, Op op) { \
        T total; \
        InclusiveScan(in, out, op, total); \
    } \
    template <ITEMS() class Op, class Callback> void InclusiveScan(IN, OUT, Op op, Callback& callback) { \
        scan<true, ScanStart::answer, count>(in_items, out_items, op, callback); \
    } \
    template <ITEMS() class Op> void ExclusiveScan(IN, OUT, T initial, Op op, T& total) { \
        total = scan<false, ScanStart::value, count>(in_items, out_items, op, initial); \
    } \
    template <ITEMS() class Op> void ExclusiveScan(IN, OUT, T initial, Op op) { \
        T total; \
        ExclusiveScan(in, out, initial, op, total); \
    } \
    template <ITEMS() class Op, class Callback> \
    auto ExclusiveScan(IN, OUT, Op op, Callback& callback) -> decltype(void(callback(op(T(), T())))) { \
        scan<false, ScanStart::answer, count>(in_items, out_items, op, callback); \
    } \
    template <ITEMS() class Op = Sum> void InclusiveSum(IN, OUT) { InclusiveScan(in, out, Op()); } \
    template <ITEMS() class Op = Sum> void ExclusiveSum(IN, OUT) { ExclusiveScan(in, out, T(), Op()); } \
    template <ITEMS() class Last> void InclusiveSum(IN, OUT, Last& last) { InclusiveScan(in, out, Sum(), last); } \
    template <ITEMS() class Op = Sum> void ExclusiveSum(IN, OUT, T& total) { \
        ExclusiveScan(in, out, T(), Op(), total); \
    } \
    template <ITEMS() class Callback> void ExclusiveSum(IN, OUT, Callback& callback) { \
        ExclusiveScan(in, out, Sum(), callback); \
    }
#define MANY_ITEMS() int Items,
#define NO_ITEMS()

    BLOCK_SCANS(NO_ITEMS, T in, T& out, &in, &out, 1)
    BLOCK_SCANS(MANY_ITEMS, T (&in)[Items], T (&out)[Items], in, out, Items)
};

}  // namespace cub
