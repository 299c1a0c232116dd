// Integer operations that are one instruction on NVIDIA's devices, and some on others too.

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

//@ CU2CL_HAS_DOT
// Before clang 15, a builtin seems to be there even for a device that lacks it.
#if defined(__AMDGCN__) && __clang_major__ >= 15
#define CU2CL_AMD_HAS(builtin) __has_builtin(__builtin_amdgcn_##builtin)
#else
#define CU2CL_AMD_HAS(builtin) 0
#endif
#if defined(CU2CL_DOT_PRODUCTS) && defined(__opencl_c_integer_dot_product_input_4x8bit_packed) && \
    __OPENCL_C_VERSION__ >= 300
#define CU2CL_HAS_DOT
#endif

//@ cu2cl_dp4a CU2CL_HAS_DOT
int cu2cl_dp4a(int a, int b, int sum) {
#ifdef __NV_CL_C_VERSION
    __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#elif CU2CL_AMD_HAS(sudot4)
    return __builtin_amdgcn_sudot4(true, a, true, b, sum, false);
#elif CU2CL_AMD_HAS(sdot4)
    return __builtin_amdgcn_sdot4(a, b, sum, false);
#elif defined(CU2CL_HAS_DOT)
    return (uint)sum + dot_4x8packed_ss_int(a, b);
#else
    int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
    return (uint)sum + (products.x + products.y + products.z + products.w);
#endif
}

//@ cu2cl_dp4a_unsigned CU2CL_HAS_DOT
uint cu2cl_dp4a_unsigned(uint a, uint b, uint sum) {
#ifdef __NV_CL_C_VERSION
    __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#elif CU2CL_AMD_HAS(udot4)
    return __builtin_amdgcn_udot4(a, b, sum, false);
#elif defined(CU2CL_HAS_DOT)
    return sum + dot_4x8packed_uu_uint(a, b);
#else
    uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
    return sum + products.x + products.y + products.z + products.w;
#endif
}

//@ cu2cl_spread_signs2
uint cu2cl_spread_signs2(uint x) {
#ifdef __NV_CL_C_VERSION
    __asm__("prmt.b32 %0, %0, 0, 0xbb99;" : "+r"(x));
    return x;
#else
    return (x >> 15 & 0x00010001) * 0xffff;
#endif
}

//@ cu2cl_spread_signs4
uint cu2cl_spread_signs4(uint x) {
#ifdef __NV_CL_C_VERSION
    __asm__("prmt.b32 %0, %0, 0, 0xba98;" : "+r"(x));
    return x;
#else
    return (x >> 7 & 0x01010101) * 0xff;
#endif
}

//@ cu2cl_byte_differences
uint cu2cl_byte_differences(uint a, uint b) {
#ifdef __NV_CL_C_VERSION
    __asm__("vabsdiff4.u32.u32.u32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(0));
    return a;
#else
    return as_uint(abs_diff(as_uchar4(a), as_uchar4(b)));
#endif
}

//@ cu2cl_sum_of_byte_differences
uint cu2cl_sum_of_byte_differences(uint a, uint b) {
#ifdef __NV_CL_C_VERSION
    __asm__("vabsdiff4.u32.u32.u32.add %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(0));
    return a;
#else
    uchar4 differences = abs_diff(as_uchar4(a), as_uchar4(b));
    return differences.x + differences.y + differences.z + differences.w;
#endif
}
