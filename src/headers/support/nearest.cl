// Operations that are rounded to nearest by themselves, and never fused with their neighbours.

//@ cu2cl_fadd_rn CU2CL_PTX_F32
float cu2cl_fadd_rn(float x, float y) {
#ifdef __NV_CL_C_VERSION
    __asm__("add.rn" CU2CL_PTX_F32 " %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
#else
    volatile float left = x, right = y;
    return left + right;
#endif
}

//@ cu2cl_fmul_rn CU2CL_PTX_F32
float cu2cl_fmul_rn(float x, float y) {
#ifdef __NV_CL_C_VERSION
    __asm__("mul.rn" CU2CL_PTX_F32 " %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
#else
    volatile float product = x * y;
    return product;
#endif
}

//@ cu2cl_dadd_rn +doubles
double cu2cl_dadd_rn(double x, double y) {
#ifdef __NV_CL_C_VERSION
    __asm__("add.rn.f64 %0, %0, %1;" : "+d"(x) : "d"(y));
    return x;
#else
    volatile double left = x, right = y;
    return left + right;
#endif
}

//@ cu2cl_dmul_rn +doubles
double cu2cl_dmul_rn(double x, double y) {
#ifdef __NV_CL_C_VERSION
    __asm__("mul.rn.f64 %0, %0, %1;" : "+d"(x) : "d"(y));
    return x;
#else
    volatile double product = x * y;
    return product;
#endif
}

//@ cu2cl_fma_ieee
// Keeps denormal numbers where other arithmetic flushes them.
float cu2cl_fma_ieee(float x, float y, float z) {
#ifdef __NV_CL_C_VERSION
    __asm__("fma.rn.f32 %0, %1, %2, %0;" : "+f"(z) : "f"(x), "f"(y));
    return z;
#else
    return fma(x, y, z);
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

//@ cu2cl_fraction
// As `frexp` and `ldexp`, which on rusticl take denormal numbers for zero though operators do not.
float cu2cl_fraction(float x, int* exponent) {
    bool is_tiny = fabs(x) < FLT_MIN;
    x = frexp(is_tiny ? x * 0x1p24f : x, exponent);
    *exponent -= is_tiny ? 24 : 0;
    return x;
}

float cu2cl_scale(float x, int exponent) {
    int total = clamp(exponent, -250, 250), first = total / 2;
    return x * as_float((127 + first) << 23) * as_float((127 + total - first) << 23);
}

//@ cu2cl_divide CU2CL_PTX_F32 cu2cl_fraction
// `x / y`, correctly rounded even on a device whose own quotient is not.
float cu2cl_divide(float x, float y) {
#if defined(__x86_64__) || defined(__aarch64__)
    return isnan(x / y) ? as_float(0x7fffffff) : x / y;  // CUDA's NaN has no sign.
#elif defined(CU2CL_EXACT_DIVISION) && \
    !(defined(__NV_CL_C_VERSION) && defined(CU2CL_DENORMS_ARE_ZERO))
    return x / y;
#elif defined(__NV_CL_C_VERSION)
    __asm__("div.rn" CU2CL_PTX_F32 " %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
#else
    int high, low;
    float a = cu2cl_fraction(x, &high), b = cu2cl_fraction(y, &low), q = a / b;
    if (!isnormal(q)) return q;
    // After one correction, the exact quotient lies between `q` and `next`.
    q += fma(-q, b, a) / b;
    float rest = fma(-q, b, a), next = as_float(as_int(q) + ((rest < 0) == (a < 0) ? 1 : -1));
    float best = fabs(fma(-next, b, a)) < fabs(rest) ? next : q;
    float result = cu2cl_scale(best, high - low);
    // A denormal result is rounded again, which must not see a tie where there is none.
    float lost = fabs(best - cu2cl_scale(result, low - high));
    if (rest == 0 || lost == 0 || lost != cu2cl_scale(1, low - high - 150)) return result;
    return cu2cl_scale(best == q ? next : q, high - low);
#endif
}

//@ cu2cl_sqrt CU2CL_PTX_F32
// `sqrt(x)`, correctly rounded even on a device whose own root is not.
float cu2cl_sqrt(float x) {
#if defined(__x86_64__) || defined(__aarch64__)
    return isnan(sqrt(x)) ? as_float(0x7fffffff) : sqrt(x);  // CUDA's NaN has no sign.
#elif defined(CU2CL_EXACT_DIVISION) && \
    !(defined(__NV_CL_C_VERSION) && defined(CU2CL_DENORMS_ARE_ZERO))
    return sqrt(x);
#elif defined(__NV_CL_C_VERSION)
    __asm__("sqrt.rn" CU2CL_PTX_F32 " %0, %0;" : "+f"(x));
    return x;
#else
    float a = x < 0x1p-64f ? x * 0x1p96f : x, root = sqrt(a);
    if (!isnormal(root)) return root;
    root += fma(-root, root, a) / (2 * root);
    float below = as_float(as_int(root) - 1), above = as_float(as_int(root) + 1);
    root = fma(-below, root, a) <= 0 ? below : fma(-above, root, a) > 0 ? above : root;
    return x < 0x1p-64f ? root * 0x1p-48f : root;
#endif
}
