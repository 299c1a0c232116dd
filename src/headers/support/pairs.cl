// Instructions on pairs of 16-bit values, which the library calls only where a device has them.
// NVIDIA's came with compute capability 8.0. Its driver does not say which it has, so the host may:
// `-D CU2CL_NV_SM=80`.

//@ CU2CL_HAS_SM80
#if defined(__NV_CL_C_VERSION) && defined(CU2CL_NV_SM) && CU2CL_NV_SM >= 80
#define CU2CL_HAS_SM80 1
#else
#define CU2CL_HAS_SM80 0
#endif

//@ CU2CL_HAS_HALF_PAIRS CU2CL_HAS_SM80 CU2CL_HAS_HALF
#if CU2CL_HAS_SM80 || defined(CU2CL_HAS_HALF)
#define CU2CL_HAS_HALF_PAIRS 1
#else
#define CU2CL_HAS_HALF_PAIRS 0
#endif

//@ cu2cl_half2_extreme cu2cl_half2_bits
#ifdef CU2CL_HAS_HALF
// -0 is less than +0, and a number goes before any NaN. AMD's instructions agree.
uint cu2cl_half2_extreme(uint a, uint b, bool is_greatest) {
    half2 x = as_half2(a), y = as_half2(b);
#ifdef __AMDGCN__
    return cu2cl_half2_bits(is_greatest ? fmax(x, y) : fmin(x, y));
#else
    half2 other = select(y, x, (is_greatest ? x > y : x < y) | isnan(y));
    return cu2cl_half2_bits(select(other, as_half2(is_greatest ? a & b : a | b), x == y));
#endif
}
#endif

//@ cu2cl_half2_keep_nans CU2CL_HAS_HALF
#ifdef CU2CL_HAS_HALF
uint cu2cl_half2_keep_nans(uint pair, uint a, uint b) {
    return bitselect(pair, 0x7fff7fffu, as_uint(isunordered(as_half2(a), as_half2(b))));
}
#endif

//@ cu2cl_pairs_half_round CU2CL_HAS_HALF_PAIRS cu2cl_half2_bits cu2cl_round_to_half
uint cu2cl_pairs_half_round(float low, float high) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
#elif defined(CU2CL_HAS_HALF)
    pair = cu2cl_half2_bits((half2)(cu2cl_round_to_half(low), cu2cl_round_to_half(high)));
#endif
    return pair;
}

//@ cu2cl_pairs_half_min CU2CL_HAS_HALF_PAIRS cu2cl_half2_extreme
uint cu2cl_pairs_half_min(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("min.f16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#elif defined(CU2CL_HAS_HALF)
    pair = cu2cl_half2_extreme(a, b, false);
#endif
    return pair;
}

//@ cu2cl_pairs_half_min_nan CU2CL_HAS_HALF_PAIRS cu2cl_half2_extreme cu2cl_half2_keep_nans
uint cu2cl_pairs_half_min_nan(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("min.NaN.f16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#elif defined(CU2CL_HAS_HALF)
    pair = cu2cl_half2_keep_nans(cu2cl_half2_extreme(a, b, false), a, b);
#endif
    return pair;
}

//@ cu2cl_pairs_half_max CU2CL_HAS_HALF_PAIRS cu2cl_half2_extreme
uint cu2cl_pairs_half_max(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("max.f16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#elif defined(CU2CL_HAS_HALF)
    pair = cu2cl_half2_extreme(a, b, true);
#endif
    return pair;
}

//@ cu2cl_pairs_half_max_nan CU2CL_HAS_HALF_PAIRS cu2cl_half2_extreme cu2cl_half2_keep_nans
uint cu2cl_pairs_half_max_nan(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("max.NaN.f16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#elif defined(CU2CL_HAS_HALF)
    pair = cu2cl_half2_keep_nans(cu2cl_half2_extreme(a, b, true), a, b);
#endif
    return pair;
}

//@ cu2cl_pairs_bfloat16_round CU2CL_HAS_SM80
uint cu2cl_pairs_bfloat16_round(float low, float high) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
#endif
    return pair;
}

//@ cu2cl_pairs_bfloat16_min CU2CL_HAS_SM80
uint cu2cl_pairs_bfloat16_min(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("min.bf16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_pairs_bfloat16_min_nan CU2CL_HAS_SM80
uint cu2cl_pairs_bfloat16_min_nan(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("min.NaN.bf16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_pairs_bfloat16_max CU2CL_HAS_SM80
uint cu2cl_pairs_bfloat16_max(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("max.bf16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_pairs_bfloat16_max_nan CU2CL_HAS_SM80
uint cu2cl_pairs_bfloat16_max_nan(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("max.NaN.bf16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_pairs_bfloat16_fma CU2CL_HAS_SM80
uint cu2cl_pairs_bfloat16_fma(uint a, uint b, uint c) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(pair) : "r"(a), "r"(b), "r"(c));
#endif
    return pair;
}
