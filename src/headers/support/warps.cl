// Warps on devices that have none. All work-items of a group call these together, and `active` says
// which of them stand for a thread that makes the call in CUDA. Values travel by NVIDIA's
// instructions, by `sub_groups.cl`, or else through `lanes`, which `scratch.cl` lays out.
//
// `votes` has three counters that take turns, and then a byte for each work-item that says which is
// next. While one is counted up, the next is cleared.

//@ cu2cl_thread +position
uint cu2cl_thread(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

//@ cu2cl_read_lane cu2cl_thread cu2cl_sub_group_read cu2cl_exchange cu2cl_read_in_turns
#ifdef CU2CL_HAS_SUB_GROUPS
#define CU2CL_LANE (CU2CL_SUB_GROUP_ITEM % 32)
#else
#define CU2CL_LANE (cu2cl_thread() % 32)
#endif
// What that lane of this warp offers, or zero if there is none.
uint cu2cl_read_lane(uint value, uint lane, __local uint* lanes) {
#ifdef CU2CL_HAS_SUB_GROUPS
    return cu2cl_sub_group_read(value, lane);
#elif CU2CL_WIDE_SCRATCH
    return cu2cl_exchange(value, lanes)[lane];
#else
    return cu2cl_read_in_turns(value, lane, lanes);
#endif
}

//@ cu2cl_shfl_source
int cu2cl_shfl_source(int lane, uint source, int width) {
    return (lane & -width) | (source & (width - 1) & 31);
}

//@ cu2cl_shfl cu2cl_shfl_source cu2cl_ptx_shfl cu2cl_read_lane
uint cu2cl_shfl(uint mask, uint value, uint source, int width, bool active, __local uint* lanes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_shfl(~0u, active ? value : 0, source, width);
#else
    return cu2cl_read_lane(active ? value : 0, cu2cl_shfl_source(CU2CL_LANE, source, width), lanes);
#endif
}

//@ cu2cl_shfl_up_source
int cu2cl_shfl_up_source(int lane, uint delta, int width) {
    int source = lane - (delta & 31);
    return source >= (lane & -width) ? source : lane;
}

//@ cu2cl_shfl_up cu2cl_shfl_up_source cu2cl_ptx_shfl_up cu2cl_read_lane
uint cu2cl_shfl_up(uint mask, uint value, uint delta, int width, bool active, __local uint* lanes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_shfl_up(~0u, active ? value : 0, delta, width);
#else
    return cu2cl_read_lane(active ? value : 0, cu2cl_shfl_up_source(CU2CL_LANE, delta, width), lanes);
#endif
}

//@ cu2cl_shfl_down_source
int cu2cl_shfl_down_source(int lane, uint delta, int width) {
    int source = lane + (delta & 31);
    return source <= ((lane | (width - 1)) & 31) ? source : lane;
}

//@ cu2cl_shfl_down cu2cl_shfl_down_source cu2cl_ptx_shfl_down cu2cl_read_lane
uint cu2cl_shfl_down(uint mask, uint value, uint delta, int width, bool active, __local uint* lanes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_shfl_down(~0u, active ? value : 0, delta, width);
#else
    return cu2cl_read_lane(active ? value : 0, cu2cl_shfl_down_source(CU2CL_LANE, delta, width), lanes);
#endif
}

//@ cu2cl_shfl_xor_source
int cu2cl_shfl_xor_source(int lane, uint bits, int width) {
    int source = lane ^ (bits & 31);
    return source <= ((lane | (width - 1)) & 31) ? source : lane;
}

//@ cu2cl_shfl_xor cu2cl_shfl_xor_source cu2cl_ptx_shfl_xor cu2cl_read_lane
uint cu2cl_shfl_xor(uint mask, uint value, uint bits, int width, bool active, __local uint* lanes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_shfl_xor(~0u, active ? value : 0, bits, width);
#else
    return cu2cl_read_lane(active ? value : 0, cu2cl_shfl_xor_source(CU2CL_LANE, bits, width), lanes);
#endif
}

//@ cu2cl_ballot cu2cl_exchange cu2cl_or_lanes cu2cl_ptx_ballot cu2cl_sub_group_ballot cu2cl_combine_in_turns
uint cu2cl_ballot(uint mask, int predicate, bool active, __local uint* lanes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_ballot(~0u, active && predicate) & mask;
#elif defined(CU2CL_HAS_SUB_GROUPS)
    return cu2cl_sub_group_ballot(active && predicate) >> (CU2CL_SUB_GROUP_ITEM & 32) & mask;
#elif CU2CL_WIDE_SCRATCH
    __local const uint* row = cu2cl_exchange((uint)(active & (predicate != 0)) << cu2cl_thread(), lanes);
    return cu2cl_or_lanes(row) & mask;
#else
    return cu2cl_combine_in_turns('|', (uint)(active && predicate) << cu2cl_thread(), mask, lanes);
#endif
}

//@ cu2cl_activemask cu2cl_ballot
uint cu2cl_activemask(bool active, __local uint* lanes) {
    return cu2cl_ballot(~0u, 1, active, lanes);
}

//@ cu2cl_match_any cu2cl_ballot cu2cl_ptx_match_any cu2cl_sub_group_read
uint cu2cl_match_any(uint mask, uint value, bool active, __local uint* lanes) {
    uint members = cu2cl_ballot(mask, 1, active, lanes);
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_match_any(~0u, value) & members;
#elif defined(CU2CL_HAS_SUB_GROUPS)
    uint equals = 0;
    for (uint lane = 0; lane < 32; lane++)
        equals |= (uint)(cu2cl_sub_group_read(value, lane) == value) << lane;
    return equals & members;
#elif CU2CL_WIDE_SCRATCH
    __local const uint* row = cu2cl_exchange(value, lanes);
    uint equals = 0;
    #pragma unroll
    for (uint lane = 0; lane < 32; lane++) equals |= (uint)(row[lane] == value) << lane;
    return equals & members;
#else
    return cu2cl_combine_in_turns('=', value, members, lanes);
#endif
}

//@ cu2cl_reduce cu2cl_ballot cu2cl_combine cu2cl_ptx_reduce cu2cl_sub_group_read
uint cu2cl_reduce(uint mask, uint value, char operation, bool active, __local uint* lanes) {
#ifdef __NV_CL_C_VERSION
    uint members = cu2cl_ballot(mask, 1, active, lanes);
    return active ? cu2cl_ptx_reduce(members, value, operation) : 0;
#elif defined(CU2CL_HAS_SUB_GROUPS)
    uint offer = active ? value : 0, total = 0;
    if (cu2cl_ballot(~0u, !active || mask == ~0u, true, lanes) == ~0u) {
        for (uint bits = 16; bits > 0; bits /= 2)
            offer = cu2cl_combine(operation, offer, cu2cl_sub_group_read(offer, CU2CL_SUB_GROUP_ITEM % 32 ^ bits));
        return offer;
    }
    for (uint lane = 0; lane < 32; lane++)
        total = cu2cl_combine(operation, total, cu2cl_sub_group_read(offer, lane) & -(mask >> lane & 1));
    return total;
#elif CU2CL_WIDE_SCRATCH
    __local const uint* row = cu2cl_exchange(active ? value : 0, lanes);
    uint total = 0;
    #pragma unroll
    for (uint lane = 0; lane < 32; lane++)
        total = cu2cl_combine(operation, total, row[lane] & -(mask >> lane & 1));
    return total;
#else
    return cu2cl_combine_in_turns(operation, active ? value : 0, mask, lanes);
#endif
}

//@ cu2cl_syncwarp cu2cl_ptx_syncwarp CU2CL_HAS_SUB_GROUPS
void cu2cl_syncwarp(uint mask) {
#ifdef __NV_CL_C_VERSION
    cu2cl_ptx_syncwarp(~0u);
#elif defined(CU2CL_HAS_SUB_GROUPS) && defined(__AMDGCN__)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#elif defined(CU2CL_HAS_SUB_GROUPS)
    sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#else
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

//@ cu2cl_join
// PoCL 3.1 may take wrong branches after barriers that a group can skip, unless another follows.
void cu2cl_join(void) {
#ifdef POCL_DEVICE_ADDRESS_BITS
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

//@ CU2CL_AS_WRITTEN
// PoCL 3.1 and 5.0 are right about the barriers in some loops only if clang has not optimised the function.
// A jump out of a scope then passes a `switch` with an unreachable case, which PoCL takes for a way past the next
// barrier. Clang makes none in a function that has a computed `goto`, even one that is never evaluated.
#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ < 18
#define CU2CL_AS_WRITTEN __attribute__((optnone))
#define CU2CL_PLAIN_JUMPS() (void)sizeof(({ cu2cl_here: goto *&&cu2cl_here; 0; }))
#else
#define CU2CL_AS_WRITTEN
#define CU2CL_PLAIN_JUMPS() (void)0
#endif

//@ cu2cl_end_way cu2cl_join
// PoCL 3.1 and 7.1 need a branch's sides to meet before they join code that has passed other barriers.
void cu2cl_end_way(void) {
    cu2cl_join();
#if defined(POCL_DEVICE_ADDRESS_BITS) && defined(cl_khr_subgroups) && __clang_major__ < 18
    // PoCL 5.0 crashes on inline assembly beside barriers.
    volatile int kept_apart;
    kept_apart = 0;
#elif defined(POCL_DEVICE_ADDRESS_BITS) && (defined(__x86_64__) || defined(__aarch64__))
    __asm__ volatile("");
#endif
}

//@ cu2cl_start_votes cu2cl_thread
void cu2cl_start_votes(__local uint* votes) {
#ifndef __NV_CL_C_VERSION
    ((__local uchar*)(votes + 3))[cu2cl_thread()] = 0;
    if (cu2cl_thread() == 0) votes[0] = votes[1] = votes[2] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

//@ cu2cl_start_warp_votes cu2cl_start_votes CU2CL_HAS_SUB_GROUPS
// For a kernel whose only vote is `cu2cl_any_warp_active`.
void cu2cl_start_warp_votes(__local uint* votes) {
#ifndef CU2CL_HAS_SUB_GROUPS
    cu2cl_start_votes(votes);
#endif
}

//@ cu2cl_syncthreads_count cu2cl_thread cu2cl_ptx_syncthreads_count
int cu2cl_syncthreads_count(int predicate, bool active, __local uint* votes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_syncthreads_count(active && predicate);
#else
    __local uchar* next = (__local uchar*)(votes + 3) + cu2cl_thread();
    uint turn = *next;
    *next = (turn + 1) % 3;
    atomic_add(votes + turn, active & (predicate != 0));
    if (cu2cl_thread() == 0) votes[(turn + 1) % 3] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return votes[turn];
#endif
}

//@ cu2cl_any_active cu2cl_syncthreads_count
bool cu2cl_any_active(bool active, __local uint* votes) {
    return cu2cl_syncthreads_count(1, active, votes) != 0;
}

//@ cu2cl_any_warp_active cu2cl_syncthreads_count cu2cl_ptx_ballot cu2cl_sub_group_ballot
// For a loop that holds no barrier of the whole block, so that real warps need not wait for others.
bool cu2cl_any_warp_active(bool active, __local uint* votes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_ballot(~0u, active) != 0;
#elif defined(CU2CL_HAS_SUB_GROUPS)
    return cu2cl_sub_group_ballot(active) != 0;
#else
    return cu2cl_syncthreads_count(1, active, votes) != 0;
#endif
}
