// Floats with denormal numbers, on devices that may take those for zero: the elementary functions.
// Each leaves the work to the device's own, with an argument or a result moved out of that range.
//
// One that is missing here, such as `cos`, is the same for all tiny arguments of one sign, and is
// given `cu2cl_tiny_normal(x)`.

//@ CU2CL_LIKE_X
// For a function that near zero is its argument.
#define CU2CL_LIKE_X(function) \
    float cu2cl_tiny_##function(float x) { return as_uint(x) & 0x70000000 ? function(x) : x; }

//@ cu2cl_tiny_sin CU2CL_LIKE_X
CU2CL_LIKE_X(sin)

//@ cu2cl_tiny_tan CU2CL_LIKE_X
CU2CL_LIKE_X(tan)

//@ cu2cl_tiny_asin CU2CL_LIKE_X
CU2CL_LIKE_X(asin)

//@ cu2cl_tiny_atan CU2CL_LIKE_X
CU2CL_LIKE_X(atan)

//@ cu2cl_tiny_sinh CU2CL_LIKE_X
CU2CL_LIKE_X(sinh)

//@ cu2cl_tiny_tanh CU2CL_LIKE_X
CU2CL_LIKE_X(tanh)

//@ cu2cl_tiny_asinh CU2CL_LIKE_X
CU2CL_LIKE_X(asinh)

//@ cu2cl_tiny_atanh CU2CL_LIKE_X
CU2CL_LIKE_X(atanh)

//@ cu2cl_tiny_expm1 CU2CL_LIKE_X
CU2CL_LIKE_X(expm1)

//@ cu2cl_tiny_log1p CU2CL_LIKE_X
CU2CL_LIKE_X(log1p)

//@ cu2cl_tiny_fast_tanh cu2cl_tiny_tanh
#define cu2cl_tiny_fast_tanh cu2cl_tiny_tanh

//@ cu2cl_tiny_sincos_$space
float cu2cl_tiny_sincos_$space(float x, __$space float* cosine) {
    float sine = sincos(x, cosine);
    return as_uint(x) & 0x70000000 ? sine : x;
}

//@ cu2cl_tiny_sinpi cu2cl_tiny_multiply
float cu2cl_tiny_sinpi(float x) {
    return as_uint(x) & 0x70000000 ? sinpi(x) : cu2cl_tiny_multiply(x, M_PI_F);
}

//@ cu2cl_tiny_erf cu2cl_tiny_multiply
float cu2cl_tiny_erf(float x) {
    return as_uint(x) & 0x70000000 ? erf(x) : cu2cl_tiny_multiply(x, M_2_SQRTPI_F);
}

//@ cu2cl_tiny_lifted cu2cl_tiny_is_denormal cu2cl_tiny_raised
// A denormal number times two to the 64, and any other as it is.
float cu2cl_tiny_lifted(float x) { return cu2cl_tiny_is_denormal(x) ? cu2cl_tiny_raised(x) : x; }

//@ cu2cl_tiny_log cu2cl_tiny_lifted
float cu2cl_tiny_log(float x) {
    return log(cu2cl_tiny_lifted(x)) - (cu2cl_tiny_is_denormal(x) ? 64 * M_LN2_F : 0);
}

//@ cu2cl_tiny_log2 cu2cl_tiny_lifted
float cu2cl_tiny_log2(float x) {
    return log2(cu2cl_tiny_lifted(x)) - (cu2cl_tiny_is_denormal(x) ? 64 : 0);
}

//@ cu2cl_tiny_log10 cu2cl_tiny_lifted
float cu2cl_tiny_log10(float x) {
    return log10(cu2cl_tiny_lifted(x)) - (cu2cl_tiny_is_denormal(x) ? 19.2659197f : 0);
}

//@ cu2cl_tiny_rsqrt cu2cl_tiny_lifted
float cu2cl_tiny_rsqrt(float x) {
    return rsqrt(cu2cl_tiny_lifted(x)) * (cu2cl_tiny_is_denormal(x) ? 0x1p32f : 1);
}

//@ cu2cl_tiny_frsqrt_rn cu2cl_frsqrt_rn cu2cl_tiny_lifted
float cu2cl_tiny_frsqrt_rn(float x) {
    return cu2cl_frsqrt_rn(cu2cl_tiny_lifted(x)) * (cu2cl_tiny_is_denormal(x) ? 0x1p32f : 1);
}

//@ cu2cl_tiny_cbrt cu2cl_tiny_is_denormal cu2cl_tiny_raised
float cu2cl_tiny_cbrt(float x) {
    bool is_tiny = cu2cl_tiny_is_denormal(x);
    return cbrt(is_tiny ? 4 * cu2cl_tiny_raised(x) : x) * (is_tiny ? 0x1p-22f : 1);
}

//@ cu2cl_tiny_exp cu2cl_tiny_multiply
float cu2cl_tiny_exp(float x) {
    float power = exp(x < -87 ? x + 64 : x);
    return x < -87 ? cu2cl_tiny_multiply(power, 1.60381089e-28f) : power;
}

//@ cu2cl_tiny_exp2 cu2cl_tiny_multiply
float cu2cl_tiny_exp2(float x) {
    float power = exp2(x < -125 ? x + 64 : x);
    return x < -125 ? cu2cl_tiny_multiply(power, 0x1p-64f) : power;
}

//@ cu2cl_tiny_exp10 cu2cl_tiny_multiply
float cu2cl_tiny_exp10(float x) {
    float power = exp10(x < -37 ? x + 15 : x);
    return x < -37 ? cu2cl_tiny_multiply(power, 1e-15f) : power;
}

//@ cu2cl_tiny_fast_exp2 cu2cl_tiny_exp2
#define cu2cl_tiny_fast_exp2 cu2cl_tiny_exp2

//@ cu2cl_tiny_fast_pow cu2cl_tiny_exp2 cu2cl_tiny_log2 cu2cl_tiny_normal
float cu2cl_tiny_fast_pow(float x, float y) {
    return cu2cl_tiny_exp2(cu2cl_tiny_log2(x) * cu2cl_tiny_normal(y));
}

//@ cu2cl_tiny_pow CU2CL_CALLS cu2cl_tiny_is_ordinary cu2cl_tiny_lifted cu2cl_tiny_multiply
CU2CL_RARE float cu2cl_tiny_pow(float x, float y) {
    if (cu2cl_tiny_is_ordinary(y) && fabs(y) < 0x1p-63f) y = cu2cl_tiny_copysign(0x1p-63f, y);
    float power = pow(cu2cl_tiny_lifted(x), y);
    if (cu2cl_tiny_is_denormal(x)) return cu2cl_tiny_multiply(power, exp2(-64 * y));
    if (!(fabs(power) <= FLT_MIN)) return power;
    float root = pow(fabs(x), y / 2);
    return cu2cl_tiny_copysign(y == 1 ? x : cu2cl_tiny_multiply(root, root), power);
}

//@ cu2cl_tiny_hypot cu2cl_tiny_ldexp
float cu2cl_tiny_hypot(float x, float y) {
    if ((as_uint(x) | as_uint(y)) & 0x60000000) return hypot(x, y);
    return cu2cl_tiny_ldexp(hypot(cu2cl_tiny_ldexp(x, 100), cu2cl_tiny_ldexp(y, 100)), -100);
}

//@ cu2cl_tiny_atan2 cu2cl_tiny_divide cu2cl_tiny_raised cu2cl_tiny_normal
float cu2cl_tiny_atan2(float y, float x) {
    bool are_small = !((as_uint(x) | as_uint(y)) & 0x60000000);
    float angle = atan2(are_small ? cu2cl_tiny_raised(y) : cu2cl_tiny_normal(y),
                        are_small ? cu2cl_tiny_raised(x) : cu2cl_tiny_normal(x));
    // A small angle is its tangent.
    return fabs(angle) < 0x1p-24f && as_uint(x) << 1 ? cu2cl_tiny_divide(y, x) : angle;
}

//@ cu2cl_tiny_erfc cu2cl_tiny_multiply
float cu2cl_tiny_erfc(float x) {
    if (!(x > 9 && x < 11)) return erfc(x);
    // The asymptotic series, times `exp(64 - x * x)` from a square that is exact and the rest.
    float t = 0.5f / (x * x), high = as_float(as_uint(x) & 0xfffff000);
    float series = t * (-1 + t * (3 + t * (-15 + t * 105))), rest = expm1((high - x) * (high + x));
    float power = exp(64 - high * high) / x;
    return cu2cl_tiny_multiply(power + power * (series + rest + series * rest), 9.04853398e-29f);
}

//@ cu2cl_tiny_tgamma cu2cl_tiny_divide cu2cl_tiny_ldexp
float cu2cl_tiny_tgamma(float x) {
    if (!(as_uint(x) & 0x60000000)) return cu2cl_tiny_divide(1, x);
    if (!(x < -33 && x > -45) || x == floor(x)) return tgamma(x);
    // Its recurrence leads to a small argument, with a product that is scaled to stay finite.
    float product = 0x1p-80f;
    for (; x < 0; x++) product *= x;
    return cu2cl_tiny_ldexp(cu2cl_tiny_divide(tgamma(x + 1), product * x), -80);
}

//@ cu2cl_tiny_lgamma cu2cl_tiny_log cu2cl_tiny_fabs
float cu2cl_tiny_lgamma(float x) {
    return as_uint(x) & 0x70000000 ? lgamma(x) : -cu2cl_tiny_log(cu2cl_tiny_fabs(x));
}
