// Shuffles. On a device with no warps, lanes exchange their values through `__local` memory.

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

#ifdef __AMDGCN__
#define CU2CL_LAUNCH_BOUNDS(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#else
#define CU2CL_LAUNCH_BOUNDS(threads)
#endif

// A host defines `CU2CL_SUB_GROUPS` if a sub-group has 32 or 64 work-items, or can be made to.
#if defined(__AMDGCN__) && !defined(__GFX6__) && !defined(__GFX7__)
#define CU2CL_HAS_SUB_GROUPS
#define CU2CL_SUB_GROUP_ITEM __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#elif defined(CU2CL_SUB_GROUPS) && defined(cl_khr_subgroup_shuffle) && \
    defined(cl_khr_subgroup_ballot) && !defined(POCL_DEVICE_ADDRESS_BITS)
#define CU2CL_HAS_SUB_GROUPS
#define CU2CL_SUB_GROUP_ITEM get_sub_group_local_id()
#endif

#if defined(CU2CL_HAS_SUB_GROUPS) && !defined(__AMDGCN__)
// A driver may deal out work-items in any order, so each takes its index from its sub-group. Only
// a kernel without warp operations can have narrower ones.
size_t cu2cl_local_id(uint axis, size_t given) {
    uint rank = get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
    uint width = get_local_size(0), height = get_local_size(1);
    // For such small numbers these are exact, and cheaper than dividing integers.
    uint row = (rank + 0.5f) / width, plane = (row + 0.5f) / height;
    uint index = axis == 0 ? rank - row * width : axis == 1 ? row - plane * height : plane;
    return get_max_sub_group_size() < 32 ? given : index;
}
#endif

#if defined(CU2CL_HAS_SUB_GROUPS) && !defined(__AMDGCN__)
#define get_local_id(axis) cu2cl_local_id(axis, get_local_id(axis))
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#endif
#if defined(CU2CL_HAS_SUB_GROUPS) && defined(cl_intel_required_subgroup_size)
#define CU2CL_WARPS __attribute__((intel_reqd_sub_group_size(32)))
#else
#define CU2CL_WARPS
#endif

#ifndef CU2CL_SERIAL_WARPS
#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(__NV_CL_C_VERSION)
#define CU2CL_SERIAL_WARPS 1
#else
#define CU2CL_SERIAL_WARPS 0
#endif
#endif

void cu2cl_unpack(void* values, uint size, uint count, __local const uint* words) {
#if CU2CL_SERIAL_WARPS
    for (uint at = 0; at < size; at += 4) {
        for (uint lane = 0; lane < count; lane++) {
            uint word = words[at * 8 + lane];
            __builtin_memcpy((char*)values + lane * size + at, &word, size - at < 4 ? size - at : 4);
        }
    }
#endif
}

#define cu2cl_collect(values, row, warp, staging) \
    cu2cl_unpack(values, sizeof *(values), 32, (staging) + (warp) * 160 + (row) * 32)

int cu2cl_shfl_down_source(int lane, uint delta, int width) {
    int source = lane + (delta & 31);
    return source <= ((lane | (width - 1)) & 31) ? source : lane;
}

// Copies the values of `count` lanes, of `size` bytes each, to their columns from `words` on.
void cu2cl_pack(const void* values, uint size, uint count, __local uint* words) {
#if CU2CL_SERIAL_WARPS
    for (uint at = 0; at < size; at += 4) {
        for (uint lane = 0; lane < count; lane++) {
            uint word = 0;
            __builtin_memcpy(&word, (const char*)values + lane * size + at, size - at < 4 ? size - at : 4);
            words[at * 8 + lane] = word;
        }
    }
#endif
}

#define cu2cl_deliver(values, row, warp, staging) \
    cu2cl_pack(values, sizeof *(values), 32, (staging) + (warp) * 160 + (row) * 32)

uint cu2cl_thread(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

__local uint* cu2cl_column(__local uint* staging) {
    uint thread = cu2cl_thread();
    return staging + thread / 32 * 160 + thread % 32;
}

#define cu2cl_send(value, row, staging) \
    cu2cl_pack(value, sizeof *(value), 1, cu2cl_column(staging) + (row) * 32)

uint cu2cl_threads(void) {
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

// How many lanes this warp has. The first test folds where the driver knows the group's size.
uint cu2cl_lanes_present(void) {
    return cu2cl_threads() % 32 == 0 ? 32 : min(cu2cl_threads() - cu2cl_thread() / 32 * 32, 32u);
}

uint cu2cl_or_lanes(__local const uint* row) {
    uint bits = 0;
    #pragma unroll
    for (uint lane = 0; lane < 32; lane++) bits |= row[lane];
    return bits;
}

// Whether this work-item must now do its warp's work. The lanes that a short warp lacks are idle.
bool cu2cl_meet(bool active, __local uint* staging) {
    *cu2cl_column(staging) = active;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (cu2cl_thread() % 32 != 0) return false;
    __local uint* rows = cu2cl_column(staging);
    for (uint lane = cu2cl_lanes_present(); lane < 32; lane++)
        for (uint row = 0; row < 5; row++) rows[row * 32 + lane] = 0;
    return cu2cl_or_lanes(rows) != 0;
}

uint cu2cl_warp(void) {
    return cu2cl_thread() / 32;
}

void cu2cl_part(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

#define cu2cl_receive(value, row, staging) \
    cu2cl_unpack(value, sizeof *(value), 1, cu2cl_column(staging) + (row) * 32)

#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_shfl_down(uint mask, uint value, uint delta, int width) {
    __asm__ volatile("shfl.sync.down.b32 %0, %0, %1, %2, %3;"
                     : "+r"(value) : "r"(delta), "r"((32 - width) << 8 | 31), "r"(mask));
    return value;
}
#endif

#ifdef CU2CL_HAS_SUB_GROUPS
ulong cu2cl_sub_group_ballot(bool predicate) {
#ifdef __AMDGCN__
    return __builtin_amdgcn_uicmp(predicate, 0, 33);  // 33 means `!=`.
#else
    return as_ulong(sub_group_ballot(predicate).xy);
#endif
}
#endif

#ifdef CU2CL_HAS_SUB_GROUPS
// A lane that is missing or has returned gives zero.
uint cu2cl_sub_group_read(uint value, uint lane) {
    uint source = (CU2CL_SUB_GROUP_ITEM & -32) | lane;
#ifdef __AMDGCN__
    return __builtin_amdgcn_ds_bpermute(4 * source, value);
#else
    value = sub_group_shuffle(value, source);
    return cu2cl_sub_group_ballot(true) >> source & 1 ? value : 0;
#endif
}
#endif

#ifdef POCL_DEVICE_ADDRESS_BITS
#define CU2CL_WIDE_SCRATCH 1
#else
#define CU2CL_WIDE_SCRATCH 0
#endif

// Offers a value to this warp in wide scratch, and returns the row of all its lanes' offers.
__local const uint* cu2cl_exchange(uint value, __local uint* lanes) {
    uint thread = cu2cl_thread();
    __local uint* rows = lanes + thread / 32 * 72;
    __local uint* row = rows + (((__local uchar*)(rows + 64))[thread % 32] ^= 32);
    row[thread % 32] = value;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return row;
}

uint cu2cl_read_in_turns(uint value, uint lane, __local uint* lanes) {
    uint thread = cu2cl_thread(), found = 0;
    for (uint first = 0; first < cu2cl_threads(); first += 256) {
        uint place = thread - first;
        if (place < 256) lanes[place] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place < 256 && lane < cu2cl_lanes_present()) found = lanes[place / 32 * 32 + lane];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    return found;
}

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

uint cu2cl_shfl_down(uint mask, uint value, uint delta, int width, bool active, __local uint* lanes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_shfl_down(~0u, active ? value : 0, delta, width);
#else
    return cu2cl_read_lane(active ? value : 0, cu2cl_shfl_down_source(CU2CL_LANE, delta, width), lanes);
#endif
}

// The lanes that a short last warp lacks always offer zero.
void cu2cl_start_lanes(__local uint* lanes) {
#if CU2CL_WIDE_SCRATCH
    uint thread = cu2cl_thread();
    __local uint* rows = lanes + thread / 32 * 72;
    ((__local uchar*)(rows + 64))[thread % 32] = 0;
    if (thread % 32 == 0)
        for (uint lane = cu2cl_lanes_present(); lane < 32; lane++) rows[lane] = rows[32 + lane] = 0;
#endif
}

// The shuffles of `warp_sum`, for a whole warp.
__attribute__((noinline))
void warp_sum_for_warp(uint warp, __local uint* staging) {
    if (CU2CL_SERIAL_WARPS) {
        uint active[32];
        cu2cl_collect(active, 0, warp, staging);
        int value[32];
        cu2cl_collect(value, 1, warp, staging);
        #pragma unroll
        for (int offset = 16; offset > 0; offset /= 2) {
            int offers[32];
            #pragma unroll
            for (int lane = 0; lane < 32; lane++) offers[lane] = active[lane] ? value[lane] : 0;
            #pragma unroll
            for (int lane = 0; lane < 32; lane++)
                value[lane] += offers[cu2cl_shfl_down_source(lane, (uint)offset, 32)];
        }
        cu2cl_deliver(value, 1, warp, staging);
    }
}

int warp_sum(int value, __local uint* lanes, __local uint* staging) {
    if (CU2CL_SERIAL_WARPS) {
        cu2cl_send(&value, 1, staging);
        if (cu2cl_meet(true, staging)) warp_sum_for_warp(cu2cl_warp(), staging);
        cu2cl_part();
        cu2cl_receive(&value, 1, staging);
    } else {
        for (int offset = 16; offset > 0; offset /= 2)
            value += as_int(cu2cl_shfl_down(0xffffffff, value, (uint)offset, 32, true, lanes));
    }
    return value;
}

// At most 128 work-items in a group.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
CU2CL_WARPS CU2CL_LAUNCH_BOUNDS(128)
__kernel void sum(__global const int* in, __global int* total) {
    __local uint staging[CU2CL_SERIAL_WARPS ? 640 : 1];
    __local uint lanes[CU2CL_WIDE_SCRATCH ? 288 : 128] __attribute__((aligned(16)));
    cu2cl_start_lanes(lanes);
    int value = warp_sum(in[(uint)get_global_id(0)], lanes, staging);
    if (get_local_id(0) % 32 == 0) atomic_add(total, value);
}
