// Cooperative groups of any lanes of one warp.
#pragma cu2cl needs cooperative_groups

namespace cooperative_groups {

struct [[cu2cl::own_layout]] coalesced_group {
    coalesced_group() = delete;

    unsigned members, tile, tiles;

    unsigned lanes() const { return members; }
    unsigned num_threads() const { return __popc(members); }
    unsigned size() const { return __popc(members); }
    unsigned thread_rank() const { return __popc(members & ((1u << cu2cl::rank_in_warp()) - 1)); }
    unsigned meta_group_rank() const { return tile; }
    unsigned meta_group_size() const { return tiles; }
    void sync() const { __syncwarp(members); }

    // A rank outside the group stands for the thread's own.
    template <class T> T shfl(T value, unsigned rank) const {
        unsigned lane = rank < size() ? __fns(members, 0, rank + 1) : cu2cl::rank_in_warp();
        return cu2cl::shuffle_from(members, value, lane, 32);
    }
    template <class T> T shfl_up(T value, unsigned delta) const {
        return shfl(value, thread_rank() - delta);
    }
    template <class T> T shfl_down(T value, unsigned delta) const {
        return shfl(value, thread_rank() + delta);
    }

    int any(int predicate) const { return __any_sync(members, predicate); }
    int all(int predicate) const { return __all_sync(members, predicate); }
    unsigned ballot(int predicate) const { return by_rank(__ballot_sync(members, predicate)); }

    template <class T> unsigned match_any(T value) const {
        return by_rank(__match_any_sync(members, value));
    }
    template <class T> unsigned match_all(T value, int& are_equal) const {
        return by_rank(__match_all_sync(members, value, &are_equal));
    }

    // Turns a bit for each lane into a bit for each rank.
    unsigned by_rank(unsigned by_lane) const {
        unsigned bits = 0;
        for (unsigned lane = 0, rank = 0; lane < 32; lane++)
            if (members >> lane & 1) bits |= (by_lane >> lane & 1) << rank++;
        return bits;
    }

    operator thread_group() const { return {members, thread_rank(), size()}; }
};

inline coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

template <class Group, class Label> coalesced_group labeled_partition(const Group& parent, Label label) {
    unsigned members = __match_any_sync(parent.lanes(), label), leader = __ffs(members) - 1;
    unsigned leaders = __ballot_sync(parent.lanes(), leader == cu2cl::rank_in_warp());
    return {members, (unsigned)__popc(leaders & ((1u << leader) - 1)), (unsigned)__popc(leaders)};
}

template <class Group> coalesced_group binary_partition(const Group& parent, bool side) {
    unsigned chosen = __ballot_sync(parent.lanes(), side);
    unsigned others = __ballot_sync(parent.lanes(), !side);
    if (chosen == 0 || others == 0) return {chosen | others, 0, 1};
    return {side ? chosen : others, side, 2};
}

}  // namespace cooperative_groups
