// Operations that are rounded to nearest by themselves, and never fused with their neighbours.

//@ cu2cl_fadd_rn
float cu2cl_fadd_rn(float x, float y) {
#ifdef __NV_CL_C_VERSION
    __asm__("add.rn.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
#else
    volatile float left = x, right = y;
    return left + right;
#endif
}

//@ cu2cl_fmul_rn
float cu2cl_fmul_rn(float x, float y) {
#ifdef __NV_CL_C_VERSION
    __asm__("mul.rn.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
#else
    volatile float product = x * y;
    return product;
#endif
}

//@ cu2cl_fdiv_rn
float cu2cl_fdiv_rn(float x, float y) {
#ifdef __NV_CL_C_VERSION
    __asm__("div.rn.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
#else
    return x / y;
#endif
}

//@ cu2cl_dadd_rn
double cu2cl_dadd_rn(double x, double y) {
#ifdef __NV_CL_C_VERSION
    __asm__("add.rn.f64 %0, %0, %1;" : "+d"(x) : "d"(y));
    return x;
#else
    volatile double left = x, right = y;
    return left + right;
#endif
}

//@ cu2cl_dmul_rn
double cu2cl_dmul_rn(double x, double y) {
#ifdef __NV_CL_C_VERSION
    __asm__("mul.rn.f64 %0, %0, %1;" : "+d"(x) : "d"(y));
    return x;
#else
    volatile double product = x * y;
    return product;
#endif
}

//@ cu2cl_fsqrt_rn
float cu2cl_fsqrt_rn(float x) {
#ifdef __NV_CL_C_VERSION
    __asm__("sqrt.rn.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return sqrt(x);
#endif
}

//@ cu2cl_frsqrt_rn
// One step of Newton's method, with the error of the first guess computed to twice the precision.
float cu2cl_frsqrt_rn(float x) {
    if (!(x > 0) || isinf(x)) return rsqrt(x);
    int exponent = ilogb(x) >> 1;
    x = ldexp(x, -2 * exponent);
    float guess = rsqrt(x), product = x * guess;
    float error = fma(-fma(x, guess, -product), guess, fma(-product, guess, 1.0f));
    return ldexp(fma(fma(0.375f, error, 0.5f) * error, guess, guess), -exponent);
}
