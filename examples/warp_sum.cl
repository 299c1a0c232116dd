// Shuffles. On a device with no warps, lanes exchange their values through `__local` memory.

uint cu2cl_thread(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

// Offers a value to this warp, and returns the row of all its lanes' offers.
__local const uint* cu2cl_exchange(uint value, __local uint* lanes) {
    uint thread = cu2cl_thread();
    __local uint* rows = lanes + thread / 32 * 72;
    __local uint* row = rows + (((__local uchar*)(rows + 64))[thread % 32] ^= 32);
    row[thread % 32] = value;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return row;
}

#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_shfl_down(uint mask, uint value, uint delta, int width) {
    __asm__ volatile("shfl.sync.down.b32 %0, %0, %1, %2, %3;"
                     : "+r"(value) : "r"(delta), "r"((32 - width) << 8 | 31), "r"(mask));
    return value;
}
#endif

uint cu2cl_shfl_down(uint mask, uint value, uint delta, int width, bool active, __local uint* lanes) {
#ifdef __NV_CL_C_VERSION
    return cu2cl_ptx_shfl_down(~0u, active ? value : 0, delta, width);
#else
    int lane = cu2cl_thread() % 32, source = lane + (delta & 31);
    return cu2cl_exchange(active ? value : 0, lanes)[source <= ((lane | (width - 1)) & 31) ? source : lane];
#endif
}

// The lanes that a short last warp lacks always offer zero.
void cu2cl_start_lanes(__local uint* lanes) {
#ifndef __NV_CL_C_VERSION
    uint thread = cu2cl_thread();
    __local uint* rows = lanes + thread / 32 * 72;
    ((__local uchar*)(rows + 64))[thread % 32] = 0;
    if (thread + 1 == get_local_size(0) * get_local_size(1) * get_local_size(2))
        for (uint lane = thread % 32 + 1; lane < 32; lane++) rows[lane] = rows[32 + lane] = 0;
#endif
}

int warp_sum(int value, __local uint* lanes) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += as_int(cu2cl_shfl_down(0xffffffff, value, (uint)offset, 32, true, lanes));
    return value;
}

// At most 128 work-items in a group.
__kernel void sum(__global const int* in, __global int* total) {
    __local uint lanes[288] __attribute__((aligned(16)));
    cu2cl_start_lanes(lanes);
    int value = warp_sum(in[(uint)get_global_id(0)], lanes);
    if (get_local_id(0) % 32 == 0) atomic_add(total, value);
}
