// On a CPU, a warp's first work-item does stretches of shuffles for all its lanes, between two
// barriers. The lanes' variables travel in `staging`, which has 5 rows of 32 words for each warp.
// The first row says who is active. Outside those barriers a work-item touches only its own column.

//@ CU2CL_SERIAL_WARPS
#ifndef CU2CL_SERIAL_WARPS
#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(__NV_CL_C_VERSION)
#define CU2CL_SERIAL_WARPS 1
#else
#define CU2CL_SERIAL_WARPS 0
#endif
#endif

//@ cu2cl_warp cu2cl_thread
uint cu2cl_warp(void) {
    return cu2cl_thread() / 32;
}

//@ cu2cl_pack CU2CL_SERIAL_WARPS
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

//@ cu2cl_unpack CU2CL_SERIAL_WARPS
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

//@ cu2cl_column cu2cl_thread
__local uint* cu2cl_column(__local uint* staging) {
    uint thread = cu2cl_thread();
    return staging + thread / 32 * 160 + thread % 32;
}

//@ cu2cl_send cu2cl_pack cu2cl_column
#define cu2cl_send(value, row, staging) \
    cu2cl_pack(value, sizeof *(value), 1, cu2cl_column(staging) + (row) * 32)

//@ cu2cl_receive cu2cl_unpack cu2cl_column
#define cu2cl_receive(value, row, staging) \
    cu2cl_unpack(value, sizeof *(value), 1, cu2cl_column(staging) + (row) * 32)

//@ cu2cl_collect cu2cl_unpack
#define cu2cl_collect(values, row, warp, staging) \
    cu2cl_unpack(values, sizeof *(values), 32, (staging) + (warp) * 160 + (row) * 32)

//@ cu2cl_deliver cu2cl_pack
#define cu2cl_deliver(values, row, warp, staging) \
    cu2cl_pack(values, sizeof *(values), 32, (staging) + (warp) * 160 + (row) * 32)

//@ cu2cl_meet cu2cl_column cu2cl_lanes_present cu2cl_or_lanes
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

//@ cu2cl_part
void cu2cl_part(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}
