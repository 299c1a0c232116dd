// Warps on NVIDIA's devices. The `nvidia` target calls these directly; the portable helpers in
// `warps.cl` take them as their fast path.

//@ cu2cl_ptx_shfl
#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_shfl(uint mask, uint value, uint lane, int width) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, %2, %3;"
                     : "+r"(value) : "r"(lane), "r"((32 - width) << 8 | 31), "r"(mask));
    return value;
}
#endif

//@ cu2cl_ptx_shfl_up
#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_shfl_up(uint mask, uint value, uint delta, int width) {
    __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, %2, %3;"
                     : "+r"(value) : "r"(delta), "r"((32 - width) << 8), "r"(mask));
    return value;
}
#endif

//@ cu2cl_ptx_shfl_down
#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_shfl_down(uint mask, uint value, uint delta, int width) {
    __asm__ volatile("shfl.sync.down.b32 %0, %0, %1, %2, %3;"
                     : "+r"(value) : "r"(delta), "r"((32 - width) << 8 | 31), "r"(mask));
    return value;
}
#endif

//@ cu2cl_ptx_shfl_xor
#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_shfl_xor(uint mask, uint value, uint bits, int width) {
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, %2, %3;"
                     : "+r"(value) : "r"(bits), "r"((32 - width) << 8 | 31), "r"(mask));
    return value;
}
#endif

//@ cu2cl_ptx_ballot
#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_ballot(uint mask, int predicate) {
    uint ballot;
    __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(ballot) : "r"(predicate), "r"(mask));
    return ballot;
}
#endif

//@ cu2cl_ptx_activemask
#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_activemask(void) {
    uint mask;
    __asm__ volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}
#endif

//@ cu2cl_ptx_match_any
#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_match_any(uint mask, uint value) {
    uint equals;
    __asm__ volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(equals) : "r"(value), "r"(mask));
    return equals;
}
#endif

//@ cu2cl_combine
// Zero is neutral for each of these operations.
uint cu2cl_combine(char operation, uint a, uint b) {
    return operation == '+' ? a + b : operation == '|' ? a | b : operation == '^' ? a ^ b : max(a, b);
}

//@ cu2cl_ptx_reduce CU2CL_HAS_SM80 cu2cl_combine cu2cl_ptx_ballot cu2cl_ptx_shfl cu2cl_ptx_shfl_xor
#ifdef __NV_CL_C_VERSION
uint cu2cl_ptx_reduce(uint mask, uint value, char operation) {
#if CU2CL_HAS_SM80
#define CU2CL_REDUX(name) __asm__ volatile("redux.sync." name " %0, %0, %1;" : "+r"(value) : "r"(mask))
    if (operation == '+') CU2CL_REDUX("add.u32");
    else if (operation == '|') CU2CL_REDUX("or.b32");
    else if (operation == '^') CU2CL_REDUX("xor.b32");
    else CU2CL_REDUX("max.u32");
    return value;
#else
    uint members = cu2cl_ptx_ballot(mask, 1), total = 0;
    if (members == ~0u) {
        for (uint bits = 16; bits > 0; bits /= 2)
            value = cu2cl_combine(operation, value, cu2cl_ptx_shfl_xor(mask, value, bits, 32));
        return value;
    }
    for (uint rest = members; rest != 0; rest &= rest - 1)
        total = cu2cl_combine(operation, total, cu2cl_ptx_shfl(mask, value, 31 - clz(rest & -rest), 32));
    return total;
#endif
}
#endif

//@ cu2cl_ptx_syncwarp
#ifdef __NV_CL_C_VERSION
void cu2cl_ptx_syncwarp(uint mask) {
    __asm__ volatile("bar.warp.sync %0;" : : "r"(mask) : "memory");
}
#endif

//@ cu2cl_ptx_syncthreads_count
#ifdef __NV_CL_C_VERSION
int cu2cl_ptx_syncthreads_count(int predicate) {
    int count;
    __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }"
                     : "=r"(count) : "r"(predicate) : "memory");
    return count;
}
#endif

//@ cu2cl_ptx_named_barrier
#ifdef __NV_CL_C_VERSION
void cu2cl_ptx_named_barrier(uint id, uint threads) {
    if (threads == 0) __asm__ volatile("barrier.sync %0;" : : "r"(id) : "memory");
    else __asm__ volatile("barrier.sync %0, %1;" : : "r"(id), "r"(threads) : "memory");
}
#endif
