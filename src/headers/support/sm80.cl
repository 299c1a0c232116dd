// The instructions on pairs of 16-bit values that came with compute capability 8.0. The driver does
// not say which it has, so the host may: `-D CU2CL_NV_SM=80`. Otherwise none of these is called.

//@ CU2CL_HAS_SM80
#if defined(__NV_CL_C_VERSION) && defined(CU2CL_NV_SM) && CU2CL_NV_SM >= 80
#define CU2CL_HAS_SM80 1
#else
#define CU2CL_HAS_SM80 0
#endif

//@ cu2cl_sm80_half_round CU2CL_HAS_SM80
uint cu2cl_sm80_half_round(float low, float high) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
#endif
    return pair;
}

//@ cu2cl_sm80_half_min CU2CL_HAS_SM80
uint cu2cl_sm80_half_min(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("min.f16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_sm80_half_min_nan CU2CL_HAS_SM80
uint cu2cl_sm80_half_min_nan(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("min.NaN.f16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_sm80_half_max CU2CL_HAS_SM80
uint cu2cl_sm80_half_max(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("max.f16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_sm80_half_max_nan CU2CL_HAS_SM80
uint cu2cl_sm80_half_max_nan(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("max.NaN.f16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_sm80_bfloat16_round CU2CL_HAS_SM80
uint cu2cl_sm80_bfloat16_round(float low, float high) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
#endif
    return pair;
}

//@ cu2cl_sm80_bfloat16_min CU2CL_HAS_SM80
uint cu2cl_sm80_bfloat16_min(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("min.bf16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_sm80_bfloat16_min_nan CU2CL_HAS_SM80
uint cu2cl_sm80_bfloat16_min_nan(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("min.NaN.bf16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_sm80_bfloat16_max CU2CL_HAS_SM80
uint cu2cl_sm80_bfloat16_max(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("max.bf16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_sm80_bfloat16_max_nan CU2CL_HAS_SM80
uint cu2cl_sm80_bfloat16_max_nan(uint a, uint b) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("max.NaN.bf16x2 %0, %1, %2;" : "=r"(pair) : "r"(a), "r"(b));
#endif
    return pair;
}

//@ cu2cl_sm80_bfloat16_fma CU2CL_HAS_SM80
uint cu2cl_sm80_bfloat16_fma(uint a, uint b, uint c) {
    uint pair = 0;
#if CU2CL_HAS_SM80
    __asm__("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(pair) : "r"(a), "r"(b), "r"(c));
#endif
    return pair;
}
