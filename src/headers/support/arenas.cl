// Without shared virtual memory, a program's addresses are those of a range that the host has
// reserved. Arenas, which are plain buffers, stand for equal parts of it. A pointer keeps the host's
// address, in memory too, and only an access looks for its arena.
//
// The runtime defines `CU2CL_ARENA_BYTES` once it has more than one arena, and `CU2CL_CHECKS_BOUNDS`
// for a simulator.

//@ cu2cl_arenas
typedef struct {
    // The range's first address, and how much of it is in use.
    ulong start, bytes;
    // For each 256 bytes, how many of them belong to an allocation.
    __global const ushort* extents;
    __global uchar* buffers[8];
} cu2cl_arenas;

//@ cu2cl_locate cu2cl_arenas
// Where an object lies, for an access of this size at `member` bytes into it. Only those bytes need
// be in an allocation. An address that is not the device's stays as it is.
__global uchar* cu2cl_locate(const cu2cl_arenas* arenas, ulong address, ulong member, ulong size) {
    ulong offset = address + member - arenas->start;
    bool is_inside = offset < arenas->bytes;
    __global uchar* buffer = arenas->buffers[0];
#ifdef CU2CL_CHECKS_BOUNDS
    ulong last = offset + size - 1;
    is_inside = is_inside && last < arenas->bytes && offset % 256 < arenas->extents[offset / 256] &&
                last % 256 < arenas->extents[last / 256];
#endif
#ifdef CU2CL_ARENA_BYTES
#pragma unroll
    for (int index = 1; index < 8; index++) {
        bool is_further = offset >= CU2CL_ARENA_BYTES;
        buffer = is_further ? arenas->buffers[index] : buffer;
        offset -= is_further ? CU2CL_ARENA_BYTES : 0;
    }
#endif
    return is_inside ? buffer + offset - member : (__global uchar*)address;
}

//@ cu2cl_address_of cu2cl_arenas
// The address of a place in an arena, which is the one that starts nearest below it.
ulong cu2cl_address_of(const cu2cl_arenas* arenas, ulong place) {
    ulong nearest = place - (ulong)arenas->buffers[0], part = 0;
#ifdef CU2CL_ARENA_BYTES
#pragma unroll
    for (int index = 1; index < 8; index++) {
        ulong offset = place - (ulong)arenas->buffers[index];
        part = offset < nearest ? index * CU2CL_ARENA_BYTES : part;
        nearest = min(nearest, offset);
    }
#endif
    return arenas->start + part + nearest;
}
