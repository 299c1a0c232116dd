// OpenCL leaves the accuracy of its native functions open. GPUs have instructions for them, as
// for CUDA's intrinsics, but those of Intel's CPU runtime 2026.2 are far coarser.

//@ CU2CL_FAST
#if defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define CU2CL_FAST(function) native_##function
#define CU2CL_FAST_DIVIDE(x, y) native_divide(x, y)
#else
#define CU2CL_FAST(function) function
#define CU2CL_FAST_DIVIDE(x, y) ((x) / (y))
#endif

//@ cu2cl_fast_tanh CU2CL_HAS_SM80
float cu2cl_fast_tanh(float x) {
#if CU2CL_HAS_SM80
    __asm__("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return tanh(x);
#endif
}

//@ cu2cl_fast_exp2 CU2CL_FAST CU2CL_PTX_F32
// NVIDIA's `native_exp2` never flushes denormal numbers.
float cu2cl_fast_exp2(float x) {
#ifdef __NV_CL_C_VERSION
    __asm__("ex2.approx" CU2CL_PTX_F32 " %0, %0;" : "+f"(x));
    return x;
#else
    return CU2CL_FAST(exp2)(x);
#endif
}

//@ cu2cl_fast_pow cu2cl_fast_exp2
float cu2cl_fast_pow(float x, float y) {
#ifdef __NV_CL_C_VERSION
    __asm__("lg2.approx" CU2CL_PTX_F32 " %0, %0;" : "+f"(x));
#else
    x = CU2CL_FAST(log2)(x);
#endif
    return cu2cl_fast_exp2(x * y);
}
