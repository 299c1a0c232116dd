// Translated from cooperative_groups.cu by cu2cl 0.1.0.

// Cooperative groups. Each warp takes the mean out of one row.

// ---- Declarations for the support code, which is at the end -------------------------------------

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

size_t cu2cl_local_id(uint axis, size_t given);

#if defined(CU2CL_HAS_SUB_GROUPS) && !defined(__AMDGCN__)
#define get_local_id(axis) cu2cl_local_id(axis, get_local_id(axis))
#define get_global_id(axis) \
    (get_global_offset(axis) + get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#endif
#if defined(CU2CL_HAS_SUB_GROUPS) && defined(cl_intel_required_subgroup_size)
#define CU2CL_WARPS __attribute__((intel_reqd_sub_group_size(32)))
#else
#define CU2CL_WARPS
#endif

#ifdef POCL_DEVICE_ADDRESS_BITS
#define CU2CL_WIDE_SCRATCH 1
#else
#define CU2CL_WIDE_SCRATCH 0
#endif

void cu2cl_start_lanes(__local uint* lanes);
float cu2cl_divide(float x, float y);

typedef struct {
    uint tile, tiles;
} cg_tile;

uint cg_tile_thread_rank(void);
cg_tile cg_tiled_partition(void);
float cg_reduce(cg_tile tile, float value, __local uint* lanes);

// ---- cooperative_groups.cu ----------------------------------------------------------------------

// At most 128 work-items in a group.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
CU2CL_WARPS CU2CL_LAUNCH_BOUNDS(128)
__kernel void centre(__global float* rows, int width) {
    __local uint lanes[CU2CL_WIDE_SCRATCH ? 288 : 128] __attribute__((aligned(16)));
    cu2cl_start_lanes(lanes);
    cg_tile warp = cg_tiled_partition();
    __global float* row = rows + ((uint)get_group_id(0) * warp.tiles + warp.tile) * width;

    float sum = 0;
    for (int i = cg_tile_thread_rank(); i < width; i += 32u) sum += row[i];
    float mean = cu2cl_divide(cg_reduce(warp, sum, lanes), (float)width);
    for (int i = cg_tile_thread_rank(); i < width; i += 32u) row[i] -= mean;
}

// ---- Support code: what CUDA has and OpenCL C lacks ---------------------------------------------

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

int cu2cl_shfl_xor_source(int lane, uint bits, int width) {
    int source = lane ^ (bits & 31);
    return source <= ((lane | (width - 1)) & 31) ? source : lane;
}

#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_shfl_xor(uint mask, uint value, uint bits, int width) {
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, %2, %3;"
                     : "+r"(value) : "r"(bits), "r"((32 - width) << 8 | 31), "r"(mask));
    return value;
}
#endif

uint cu2cl_thread(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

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

// Offers a value to this warp in wide scratch, and returns the row of all its lanes' offers.
__local const uint* cu2cl_exchange(uint value, __local uint* lanes) {
    uint thread = cu2cl_thread();
    __local uint* rows = lanes + thread / 32 * 72;
    __local uint* row = rows + (((__local uchar*)(rows + 64))[thread % 32] ^= 32);
    row[thread % 32] = value;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return row;
}

uint cu2cl_threads(void) {
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

// How many lanes this warp has. The first test folds where the driver knows the group's size.
uint cu2cl_lanes_present(void) {
    return cu2cl_threads() % 32 == 0 ? 32 : min(cu2cl_threads() - cu2cl_thread() / 32 * 32, 32u);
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

uint cu2cl_shfl_xor(uint mask, uint value, uint bits, int width, bool active, __local uint* lanes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_shfl_xor(~0u, active ? value : 0, bits, width);
#else
    return cu2cl_read_lane(active ? value : 0, cu2cl_shfl_xor_source(CU2CL_LANE, bits, width), lanes);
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

#ifdef CU2CL_DENORMS_ARE_ZERO
#define CU2CL_PTX_F32 ".ftz.f32"
#else
#define CU2CL_PTX_F32 ".f32"
#endif

// As `frexp` and `ldexp`, which on rusticl take denormal numbers for zero though operators do not.
float cu2cl_fraction(float x, int* exponent) {
    bool is_tiny = fabs(x) < FLT_MIN;
    x = frexp(is_tiny ? x * 0x1p24f : x, exponent);
    *exponent -= is_tiny ? 24 : 0;
    return x;
}

float cu2cl_scale(float x, int exponent) {
    int total = clamp(exponent, -250, 250), first = total / 2;
    return x * as_float((127 + first) << 23) * as_float((127 + total - first) << 23);
}

// `x / y`, correctly rounded even on a device whose own quotient is not.
float cu2cl_divide(float x, float y) {
#if defined(__x86_64__) || defined(__aarch64__)
    return isnan(x / y) ? as_float(0x7fffffff) : x / y;  // CUDA's NaN has no sign.
#elif defined(CU2CL_EXACT_DIVISION) && \
    !(defined(__NV_CL_C_VERSION) && defined(CU2CL_DENORMS_ARE_ZERO))
    return x / y;
#elif defined(__NV_CL_C_VERSION)
    __asm__("div.rn" CU2CL_PTX_F32 " %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
#else
    int high, low;
    float a = cu2cl_fraction(x, &high), b = cu2cl_fraction(y, &low), q = a / b;
    if (!isnormal(q)) return q;
    // After one correction, the exact quotient lies between `q` and `next`.
    q += fma(-q, b, a) / b;
    float rest = fma(-q, b, a), next = as_float(as_int(q) + ((rest < 0) == (a < 0) ? 1 : -1));
    float best = fabs(fma(-next, b, a)) < fabs(rest) ? next : q;
    float result = cu2cl_scale(best, high - low);
    // A denormal result is rounded again, which must not see a tie where there is none.
    float lost = fabs(best - cu2cl_scale(result, low - high));
    if (rest == 0 || lost == 0 || lost != cu2cl_scale(1, low - high - 150)) return result;
    return cu2cl_scale(best == q ? next : q, high - low);
#endif
}

uint cg_tile_thread_rank(void) {
    return (((uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1)) *
            (uint)get_local_size(0) +
            (uint)get_local_id(0)) %
           32u;
}

cg_tile cg_tiled_partition(void) {
    return (cg_tile){
        (((uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1)) *
         (uint)get_local_size(0) +
         (uint)get_local_id(0)) /
        32u,
        ((uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2) + 32u - 1) /
        32u};
}

float cg_reduce(cg_tile tile, float value, __local uint* lanes) {
    float total = value;
    for (uint bits = 32u / 2; bits > 0; bits /= 2)
        total = total +
                as_float(cu2cl_shfl_xor(0xffffffff, as_uint(total), (int)bits, 32, true, lanes));
    return total;
}
