// Cooperative groups: reductions and scans. Floating results depend on the order of the
// operations, which is CUDA's.
#pragma cu2cl needs cooperative_groups

namespace cooperative_groups {

#define GROUP_OPERATOR(name, result) \
    template <class T> struct name { \
        T operator()(T a, T b) const { return result; } \
    };

GROUP_OPERATOR(plus, a + b)
GROUP_OPERATOR(less, b < a ? b : a)
GROUP_OPERATOR(greater, a < b ? b : a)
GROUP_OPERATOR(bit_and, a & b)
GROUP_OPERATOR(bit_or, a | b)
GROUP_OPERATOR(bit_xor, a ^ b)

template <unsigned Size, class Parent, class T, class Op>
T earlier_warps(const thread_block_tile<Size, Parent>& tile, T scanned, Op op);

template <unsigned Size, class Parent, class T, class Op>
auto inclusive_scan(const thread_block_tile<Size, Parent>& tile, T value, Op op) {
    decltype(op(value, value)) total = value;
    if constexpr (Size <= 32) {
        for (unsigned delta = 1; delta < Size; delta *= 2) {
            auto before = tile.shfl_up(total, delta);
            if (delta <= tile.thread_rank()) total = op(total, before);
        }
    } else {
        total = inclusive_scan(tiled_partition<32>(tile), total, op);
        auto before = earlier_warps(tile, total, op);
        if (tile.thread_rank() >= 32) total = op(total, before);
    }
    return total;
}

template <class T, class Op> auto inclusive_scan(const coalesced_group& group, T value, Op op) {
    decltype(op(value, value)) total = value;
    for (unsigned delta = 1; delta < 32; delta *= 2) {
        auto before = group.shfl_up(total, delta);
        if (delta <= group.thread_rank()) total = op(total, before);
    }
    return total;
}

template <class Group, class T, class Op> auto exclusive_scan(const Group& group, T value, Op op) {
    auto before = group.shfl_up(inclusive_scan(group, value, op), 1);
    return group.thread_rank() == 0 ? decltype(before)() : before;
}

// In a tile of several warps, the total of those before this one. `scanned` is the warp's own scan.
template <unsigned Size, class Parent, class T, class Op>
T earlier_warps(const thread_block_tile<Size, Parent>& tile, T scanned, Op op) {
    auto warps = tiled_partition<Size / 32>(tile);
    T of_warp = cu2cl::from_warp<Size>(scanned, 31, warps.thread_rank());
    return warps.shfl(exclusive_scan(warps, of_warp, op), tile.thread_rank() / 32);
}

template <unsigned Size, class Parent, class T, class Op, std::enable_if_t<(Size > 32), int> = 0>
auto exclusive_scan(const thread_block_tile<Size, Parent>& tile, T value, Op op) {
    auto warp = tiled_partition<32>(tile);
    auto total = inclusive_scan(warp, value, op);
    auto before = earlier_warps(tile, total, op);
    total = warp.shfl_up(total, 1);
    if (warp.thread_rank() == 0) return before;
    return tile.thread_rank() < 32 ? total : op(total, before);
}

template <class Group, class T> T inclusive_scan(const Group& group, T value) {
    return inclusive_scan(group, value, plus<T>());
}

template <class Group, class T> T exclusive_scan(const Group& group, T value) {
    return exclusive_scan(group, value, plus<T>());
}

template <unsigned Size, class Parent, class T, class Op>
auto reduce(const thread_block_tile<Size, Parent>& tile, T value, Op op) {
    decltype(op(value, value)) total = value;
    if constexpr (Size <= 32) {
        for (unsigned bits = Size / 2; bits > 0; bits /= 2) total = op(total, tile.shfl_xor(total, bits));
        return total;
    } else {
        auto warps = tiled_partition<Size / 32>(tile);
        total = reduce(tiled_partition<32>(tile), total, op);
        return reduce(warps, cu2cl::from_warp<Size>(total, 0, warps.thread_rank()), op);
    }
}

// A whole warp has an instruction for these.
#define WARP_REDUCE(T, Op, name) \
    template <class Parent> T reduce(const thread_block_tile<32, Parent>&, T value, Op<T>) { \
        return __reduce_##name##_sync(0xffffffffu, value); \
    }
#define WARP_REDUCES(T) WARP_REDUCE(T, plus, add) WARP_REDUCE(T, less, min) WARP_REDUCE(T, greater, max)

WARP_REDUCES(int)
WARP_REDUCES(unsigned)

template <class T, class Op> auto reduce(const coalesced_group& group, T value, Op op) {
    return group.shfl(inclusive_scan(group, value, op), group.size() - 1);
}

}  // namespace cooperative_groups
