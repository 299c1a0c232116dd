// Flushing denormal `float` values to zero. `CU2CL_DENORMS_ARE_ZERO` says that the driver was given
// `-cl-denorms-are-zero`, which only some take as an order.

//@ cu2cl_flush
__attribute__((always_inline)) float cu2cl_flush(float x) {
#ifdef __AMDGCN__
    return fabs(x) < FLT_MIN ? copysign(0.0f, x) : x;
#else
    return as_float(as_uint(x) & 0x7f800000 ? as_uint(x) : as_uint(x) & 0x80000000);
#endif
}

//@ FTZ cu2cl_flush
#if defined(CU2CL_DENORMS_ARE_ZERO) && (defined(__NV_CL_C_VERSION) || defined(__AMDGCN__) || \
                                        (defined(POCL_DEVICE_ADDRESS_BITS) && defined(__x86_64__)))
#define FTZ(x) (x)
#else
#define FTZ(x) cu2cl_flush(x)
#endif

//@ FTZ_BITS cu2cl_flush
// For functions, which a driver may work out on a number's bits.
#ifdef __NV_CL_C_VERSION
float FTZ_BITS(float x) {
    __asm__("add.rn.ftz.f32 %0, %0, 0f80000000;" : "+f"(x));
    return x;
}
#else
#define FTZ_BITS(x) cu2cl_flush(x)
#endif

//@ FTZ_PTX FTZ_BITS CU2CL_FAST
// For functions that can be NVIDIA's flushing instructions. Its driver's own do not flush.
#if defined(CU2CL_DENORMS_ARE_ZERO) && defined(__NV_CL_C_VERSION)
#define FTZ_PTX(x) (x)
#define CU2CL_APPROXIMATE(name, instruction) \
    float cu2cl_ftz_##name(float x) { \
        __asm__(#instruction ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
        return x; \
    }
CU2CL_APPROXIMATE(sqrt, sqrt)
CU2CL_APPROXIMATE(exp2, ex2)
CU2CL_APPROXIMATE(log2, lg2)
CU2CL_APPROXIMATE(sin, sin)
CU2CL_APPROXIMATE(cos, cos)
float cu2cl_ftz_divide(float x, float y) {
    __asm__("div.approx.ftz.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
}
float cu2cl_ftz_exp(float x) { return cu2cl_ftz_exp2(x * M_LOG2E_F); }
float cu2cl_ftz_exp10(float x) { return cu2cl_ftz_exp2(x * 3.32192809f); }
float cu2cl_ftz_log(float x) { return cu2cl_ftz_log2(x) * M_LN2_F; }
float cu2cl_ftz_log10(float x) { return cu2cl_ftz_log2(x) * 0.301029996f; }
float cu2cl_ftz_tan(float x) { return cu2cl_ftz_divide(cu2cl_ftz_sin(x), cu2cl_ftz_cos(x)); }
#undef CU2CL_FAST
#undef CU2CL_FAST_DIVIDE
#define CU2CL_FAST(function) cu2cl_ftz_##function
#define CU2CL_FAST_DIVIDE cu2cl_ftz_divide
#else
#define FTZ_PTX(x) FTZ_BITS(x)
#endif

//@ cu2cl_ftz_fma
float cu2cl_ftz_fma(float x, float y, float z) {
#ifdef __NV_CL_C_VERSION
    __asm__("fma.rn.ftz.f32 %0, %1, %2, %0;" : "+f"(z) : "f"(x), "f"(y));
    return z;
#else
    return fma(x, y, z);
#endif
}

//@ cu2cl_ftz_nextafter
// From zero, it steps over the denormal numbers.
float cu2cl_ftz_nextafter(float x, float y) {
    return x == 0 && fabs(y) > 0 ? copysign(FLT_MIN, y) : nextafter(x, y);
}

//@ CU2CL_PTX_F32
#ifdef CU2CL_DENORMS_ARE_ZERO
#define CU2CL_PTX_F32 ".ftz.f32"
#else
#define CU2CL_PTX_F32 ".f32"
#endif
