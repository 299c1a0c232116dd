// Integer operations that are one instruction on NVIDIA's devices.

//@ cu2cl_reverse_bits
uint cu2cl_reverse_bits(uint x) {
#ifdef __NV_CL_C_VERSION
    __asm__("brev.b32 %0, %0;" : "+r"(x));
    return x;
#else
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return as_uint(as_uchar4(x).wzyx);
#endif
}

//@ cu2cl_byte_perm
// Each of the selector's four low nibbles picks one of the eight bytes.
uint cu2cl_byte_perm(uint low, uint high, uint selector) {
    uint result = 0;
#ifdef __NV_CL_C_VERSION
    __asm__("prmt.b32 %0, %1, %2, %3;"
            : "=r"(result)
            : "r"(low), "r"(high), "r"(selector & 0x7777));
#else
    ulong bytes = upsample(high, low);
    for (int i = 0; i < 4; i++)
        result |= (uint)(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
#endif
    return result;
}

//@ cu2cl_dp4a
int cu2cl_dp4a(int a, int b, int sum) {
#ifdef __NV_CL_C_VERSION
    __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
    return (uint)sum + (products.x + products.y + products.z + products.w);
#endif
}

//@ cu2cl_dp4a_unsigned
uint cu2cl_dp4a_unsigned(uint a, uint b, uint sum) {
#ifdef __NV_CL_C_VERSION
    __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
    return sum + products.x + products.y + products.z + products.w;
#endif
}

//@ cu2cl_sum_of_lanes
uint cu2cl_sum_of_2(ushort2 lanes) { return lanes.x + lanes.y; }
uint cu2cl_sum_of_4(uchar4 lanes) { return lanes.x + lanes.y + lanes.z + lanes.w; }
