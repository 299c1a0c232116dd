// Floats with denormal numbers, on devices that may take those for zero: the operations that have
// one right result. `cu2cl_tiny_NAME` takes the place of OpenCL's `NAME`, or of the library's
// `cu2cl_NAME`.
//
// Each is right whether the device flushes or not. The device's own result stands where nothing
// tiny is near, and integers work out the rest.

//@ CU2CL_CALLS
// Rusticl on llvmpipe would call any function with a branch. Inlining only the usual cases keeps
// both its builds and its kernels quick.
#define CU2CL_USUAL __attribute__((always_inline))
#define CU2CL_RARE __attribute__((noinline))

//@ cu2cl_tiny_is_denormal CU2CL_CALLS
CU2CL_USUAL bool cu2cl_tiny_is_denormal(float x) { return (as_uint(x) << 1) - 1 < 0x00ffffff; }

//@ cu2cl_tiny_is_ordinary CU2CL_CALLS
// It is finite, and not zero.
CU2CL_USUAL bool cu2cl_tiny_is_ordinary(float x) { return (as_uint(x) << 1) - 1 < 0xfeffffff; }

//@ cu2cl_tiny_has_zero CU2CL_CALLS
CU2CL_USUAL bool cu2cl_tiny_has_zero(float x, float y) {
    return min(as_uint(x) << 1, as_uint(y) << 1) == 0;
}

//@ cu2cl_tiny_normal cu2cl_tiny_is_denormal
// Makes a denormal number normal, for operations that see only its sign and that it is tiny.
CU2CL_USUAL float cu2cl_tiny_normal(float x) {
    return as_float(as_uint(x) | (uint)cu2cl_tiny_is_denormal(x) << 23);
}

//@ cu2cl_tiny_negate CU2CL_CALLS
CU2CL_USUAL float cu2cl_tiny_negate(float x) { return as_float(as_uint(x) ^ 0x80000000); }

//@ cu2cl_tiny_fabs CU2CL_CALLS
CU2CL_USUAL float cu2cl_tiny_fabs(float x) { return as_float(as_uint(x) & 0x7fffffff); }

//@ cu2cl_tiny_copysign CU2CL_CALLS
CU2CL_USUAL float cu2cl_tiny_copysign(float x, float y) {
    return as_float((as_uint(x) & 0x7fffffff) | (as_uint(y) & 0x80000000));
}

//@ cu2cl_tiny_rank CU2CL_CALLS
// An integer that is ordered as the number is.
CU2CL_USUAL int cu2cl_tiny_rank(float x) {
    int sign = as_int(x) >> 31;
    return ((as_int(x) & 0x7fffffff) ^ sign) - sign;
}

//@ cu2cl_tiny_equal cu2cl_tiny_rank
CU2CL_USUAL bool cu2cl_tiny_equal(float x, float y) {
    return (cu2cl_tiny_rank(x) == cu2cl_tiny_rank(y)) & isordered(x, y);
}

//@ cu2cl_tiny_less cu2cl_tiny_rank
CU2CL_USUAL bool cu2cl_tiny_less(float x, float y) {
    return (cu2cl_tiny_rank(x) < cu2cl_tiny_rank(y)) & isordered(x, y);
}

//@ cu2cl_tiny_less_equal cu2cl_tiny_rank
CU2CL_USUAL bool cu2cl_tiny_less_equal(float x, float y) {
    return (cu2cl_tiny_rank(x) <= cu2cl_tiny_rank(y)) & isordered(x, y);
}

//@ cu2cl_tiny_fmin cu2cl_tiny_rank
CU2CL_USUAL float cu2cl_tiny_fmin(float x, float y) {
    int a = cu2cl_tiny_rank(x), b = cu2cl_tiny_rank(y);
    bool is_x = isnan(y) | (!isnan(x) & (a < b + signbit(x)));  // -0 is less than +0.
    return is_x ? x : y;
}

//@ cu2cl_tiny_fmax cu2cl_tiny_rank
CU2CL_USUAL float cu2cl_tiny_fmax(float x, float y) {
    int a = cu2cl_tiny_rank(x), b = cu2cl_tiny_rank(y);
    bool is_x = isnan(y) | (!isnan(x) & (a > b - signbit(y)));  // -0 is less than +0.
    return is_x ? x : y;
}

//@ cu2cl_tiny_fminf cu2cl_tiny_fmin
#define cu2cl_tiny_fminf cu2cl_tiny_fmin

//@ cu2cl_tiny_fmaxf cu2cl_tiny_fmax
#define cu2cl_tiny_fmaxf cu2cl_tiny_fmax

//@ cu2cl_tiny_parts CU2CL_CALLS
// A finite magnitude is `digits` times two to the `exponent`. Only zero has fewer than 24 digits,
// and its exponent is below all others.
typedef struct {
    uint digits;
    int exponent;
} cu2cl_tiny_parts;

CU2CL_USUAL cu2cl_tiny_parts cu2cl_tiny_split(float x) {
    int field = as_int(x) >> 23 & 0xff, digits = (as_int(x) & 0x7fffff) | (field != 0) << 23;
    int shift = clz(digits | 1) - 8;
    return (cu2cl_tiny_parts){digits << shift, digits ? max(field, 1) - 150 - shift : -1000};
}

//@ cu2cl_tiny_rounded CU2CL_CALLS
// `digits` times two to the `exponent`, with the highest bit of `sign`. If that is not the exact
// value, it has at least 26 digits and the last is set.
CU2CL_USUAL float cu2cl_tiny_rounded(uint digits, int exponent, uint sign) {
    int shift = clz(digits | 1), field = exponent - shift + 158, count = 8 + max(1 - field, 0);
    digits <<= shift;
    uint kept = count < 32 ? digits >> count : 0, rest = count > 32 ? 0 : digits << (32 - count);
    // The leading digit adds one to the exponent's field, and so does a carry.
    uint size = ((clamp(field, 1, 255) - 1) << 23) + kept + (rest > 0x80000000 - (kept & 1));
    return as_float((digits ? min(size, 0x7f800000u) : 0) | (sign & 0x80000000));
}

//@ cu2cl_tiny_ldexp cu2cl_tiny_parts cu2cl_tiny_rounded
float cu2cl_tiny_ldexp(float x, int scale) {
    if (!isfinite(x)) return x;
    cu2cl_tiny_parts a = cu2cl_tiny_split(x);
    return cu2cl_tiny_rounded(a.digits, a.exponent + clamp(scale, -300, 300), as_uint(x));
}

//@ cu2cl_tiny_raised cu2cl_tiny_copysign
// `x` times two to the 64, which must be finite.
CU2CL_USUAL float cu2cl_tiny_raised(float x) {
    int size = as_int(x) & 0x7fffffff;
    return cu2cl_tiny_copysign(size < 0x800000 ? size * 0x1p-85f : as_float(size + (64u << 23)), x);
}

//@ cu2cl_tiny_add CU2CL_CALLS cu2cl_tiny_raised
CU2CL_RARE float cu2cl_tiny_small_sum(float x, float y) {
    float sum = cu2cl_tiny_raised(x) + cu2cl_tiny_raised(y), size = fabs(sum);
    // A denormal sum is exact.
    uint bits = size < 0x1p-62f ? (uint)(size * 0x1p85f) : as_uint(size) - (64 << 23);
    return cu2cl_tiny_copysign(as_float(bits), sum);
}

CU2CL_USUAL float cu2cl_tiny_add(float x, float y) {
    // Beside a term of 2^-95 or more, a denormal one is lost anyway and the sum is not denormal.
    uint both = (as_uint(x) | as_uint(y)) << 1;
    bool is_right = (both == 0) | (both >= 0x20000000);
    return is_right ? x + y : cu2cl_tiny_small_sum(x, y);
}

//@ cu2cl_tiny_subtract cu2cl_tiny_add cu2cl_tiny_negate
CU2CL_USUAL float cu2cl_tiny_subtract(float x, float y) {
    return cu2cl_tiny_add(x, cu2cl_tiny_negate(y));
}

//@ cu2cl_tiny_multiply CU2CL_CALLS cu2cl_tiny_has_zero cu2cl_tiny_is_ordinary cu2cl_tiny_normal cu2cl_tiny_parts cu2cl_tiny_rounded
CU2CL_RARE float cu2cl_tiny_whole_product(float x, float y) {
    if (!cu2cl_tiny_is_ordinary(x) || !cu2cl_tiny_is_ordinary(y))
        return cu2cl_tiny_normal(x) * cu2cl_tiny_normal(y);
    cu2cl_tiny_parts a = cu2cl_tiny_split(x), b = cu2cl_tiny_split(y);
    uint digits = mul_hi(a.digits << 8, b.digits << 8) | (a.digits * b.digits << 16 != 0);
    return cu2cl_tiny_rounded(digits, a.exponent + b.exponent + 16, as_uint(x) ^ as_uint(y));
}

CU2CL_USUAL float cu2cl_tiny_multiply(float x, float y) {
    // A flushed factor would have made it zero or NaN.
    float product = x * y;
    bool is_right = (fabs(product) > FLT_MIN) | cu2cl_tiny_has_zero(x, y);
    return is_right ? product : cu2cl_tiny_whole_product(x, y);
}

//@ cu2cl_tiny_whole_fma CU2CL_CALLS cu2cl_tiny_is_ordinary cu2cl_tiny_normal cu2cl_tiny_parts cu2cl_tiny_rounded
// What a shift loses leaves a mark in the last digit.
CU2CL_USUAL ulong cu2cl_tiny_shifted(ulong digits, int count) {
    count = min(count, 63);
    return digits >> count | (digits << 1 << (63 - count) != 0);
}

CU2CL_RARE float cu2cl_tiny_whole_fma(float x, float y, float z) {
    if (!cu2cl_tiny_is_ordinary(x) || !cu2cl_tiny_is_ordinary(y)) {
        float product = cu2cl_tiny_normal(x) * cu2cl_tiny_normal(y);
        return product == 0 && cu2cl_tiny_is_ordinary(z) ? z : product + z;
    }
    if (!isfinite(z)) return z;
    cu2cl_tiny_parts a = cu2cl_tiny_split(x), b = cu2cl_tiny_split(y), c = cu2cl_tiny_split(z);
    int first = a.exponent + b.exponent - 14, second = c.exponent - 38;
    int exponent = max(first, second);
    long product = cu2cl_tiny_shifted((ulong)a.digits * b.digits << 14, exponent - first);
    long addend = cu2cl_tiny_shifted((ulong)c.digits << 38, exponent - second);
    long sum = ((as_int(x) ^ as_int(y)) < 0 ? -product : product) + (signbit(z) ? -addend : addend);
    int extra = max(32 - (int)clz(abs(sum)), 0);
    return cu2cl_tiny_rounded(cu2cl_tiny_shifted(abs(sum), extra), exponent + extra, sum >> 32);
}

//@ cu2cl_tiny_fma cu2cl_tiny_whole_fma
// Zeros take the long way, as rusticl's `fma` can give them the wrong sign.
CU2CL_USUAL float cu2cl_tiny_fma(float x, float y, float z) {
    float sum = fma(x, y, z);
    bool is_right = (fabs(sum) > FLT_MIN) & !cu2cl_tiny_is_denormal(x) &
                    !cu2cl_tiny_is_denormal(y) & !cu2cl_tiny_is_denormal(z);
    return is_right ? sum : cu2cl_tiny_whole_fma(x, y, z);
}

//@ cu2cl_tiny_fma_ieee cu2cl_tiny_fma
#define cu2cl_tiny_fma_ieee cu2cl_tiny_fma

//@ cu2cl_tiny_multiply_add cu2cl_tiny_has_zero cu2cl_tiny_whole_fma
// `x * y + z`, which may be fused or not.
CU2CL_USUAL float cu2cl_tiny_multiply_add(float x, float y, float z) {
    float sum = x * y + z;
    bool is_right =
        (fabs(sum) > 0x1p-95f) & !cu2cl_tiny_is_denormal(x) & !cu2cl_tiny_is_denormal(y);
    is_right |= cu2cl_tiny_has_zero(x, y) & !cu2cl_tiny_is_denormal(z);
    return is_right ? sum : cu2cl_tiny_whole_fma(x, y, z);
}

//@ cu2cl_tiny_fadd_rn cu2cl_tiny_add
float cu2cl_tiny_fadd_rn(float x, float y) {
    volatile float left = x, right = y;
    return cu2cl_tiny_add(left, right);
}

//@ cu2cl_tiny_fmul_rn cu2cl_tiny_multiply
float cu2cl_tiny_fmul_rn(float x, float y) {
    volatile float product = cu2cl_tiny_multiply(x, y);
    return product;
}

//@ cu2cl_tiny_divide CU2CL_CALLS cu2cl_tiny_is_ordinary cu2cl_tiny_normal cu2cl_tiny_parts cu2cl_tiny_rounded
CU2CL_RARE float cu2cl_tiny_divide(float x, float y) {
    if (!cu2cl_tiny_is_ordinary(x) || !cu2cl_tiny_is_ordinary(y)) {
        // A device may divide by way of the reciprocal, which for a large number is denormal.
        float divisor = cu2cl_tiny_is_ordinary(y) ? copysign(1.0f, cu2cl_tiny_normal(y)) : y;
        float quotient = cu2cl_tiny_normal(x) / divisor;
        return isnan(quotient) ? as_float(0x7fffffff) : quotient;  // CUDA's NaN has no sign.
    }
    cu2cl_tiny_parts a = cu2cl_tiny_split(x), b = cu2cl_tiny_split(y);
    // With 25 digits after its point, the guess is a little short. The remainder tells by how much.
    uint guess = (uint)((float)a.digits / b.digits * 0x1p25f) - 64;
    uint rest = (a.digits << 25) - guess * b.digits, more = rest / b.digits;
    return cu2cl_tiny_rounded((guess + more) << 1 | (more * b.digits != rest),
                              a.exponent - b.exponent - 26, as_uint(x) ^ as_uint(y));
}

//@ cu2cl_tiny_sqrt CU2CL_CALLS cu2cl_tiny_parts cu2cl_tiny_rounded
CU2CL_RARE float cu2cl_tiny_sqrt(float x) {
    if (as_uint(x) << 1 == 0 || as_uint(x) == 0x7f800000) return x;
    if (as_uint(x) > 0x7f800000) return as_float(0x7fffffff);  // CUDA's NaN has no sign.
    cu2cl_tiny_parts a = cu2cl_tiny_split(x);
    uint digits = a.digits << (2 - (a.exponent & 1));
    // With 12 digits after its point, the guess is a little short. A step of Newton's method then
    // leaves the root right or one over, and the remainder tells.
    uint root = (uint)(sqrt((float)digits) * 0x1p12f) - 16;
    root += ((digits << 24) - root * root) / (2 * root);
    int rest = as_int((digits << 24) - root * root);
    return cu2cl_tiny_rounded((root - (rest < 0)) << 1 | (rest != 0),
                              ((a.exponent - 1) >> 1) - 13, 0);
}

//@ cu2cl_tiny_fdim cu2cl_tiny_less_equal cu2cl_tiny_subtract
float cu2cl_tiny_fdim(float x, float y) {
    return cu2cl_tiny_less_equal(x, y) ? 0 : cu2cl_tiny_subtract(x, y);
}

//@ cu2cl_tiny_nextafter cu2cl_tiny_equal cu2cl_tiny_less cu2cl_tiny_copysign
float cu2cl_tiny_nextafter(float x, float y) {
    if (isunordered(x, y)) return x + y;
    if (cu2cl_tiny_equal(x, y)) return y;
    if (as_uint(x) << 1 == 0) return cu2cl_tiny_copysign(as_float(1), y);
    return as_float(as_int(x) + (cu2cl_tiny_less(x, y) == signbit(x) ? -1 : 1));
}

//@ cu2cl_tiny_ilogb cu2cl_tiny_is_denormal cu2cl_tiny_parts
int cu2cl_tiny_ilogb(float x) {
    return cu2cl_tiny_is_denormal(x) ? cu2cl_tiny_split(x).exponent + 23 : ilogb(x);
}

//@ cu2cl_tiny_logb cu2cl_tiny_ilogb
float cu2cl_tiny_logb(float x) { return cu2cl_tiny_is_denormal(x) ? cu2cl_tiny_ilogb(x) : logb(x); }

//@ cu2cl_tiny_frexp_$space cu2cl_tiny_is_ordinary cu2cl_tiny_parts cu2cl_tiny_copysign
float cu2cl_tiny_frexp_$space(float x, __$space int* exponent) {
    cu2cl_tiny_parts a = cu2cl_tiny_split(x);
    *exponent = cu2cl_tiny_is_ordinary(x) ? a.exponent + 24 : 0;
    return cu2cl_tiny_is_ordinary(x) ? cu2cl_tiny_copysign(a.digits * 0x1p-24f, x) : x;
}

//@ cu2cl_tiny_modf_$space cu2cl_tiny_is_denormal cu2cl_tiny_normal
float cu2cl_tiny_modf_$space(float x, __$space float* whole) {
    float rest = modf(cu2cl_tiny_normal(x), whole);
    return cu2cl_tiny_is_denormal(x) ? x : rest;
}

//@ cu2cl_tiny_rest CU2CL_CALLS cu2cl_soft_rest cu2cl_soft_from_float cu2cl_soft_to_float
// A remainder of floats is a float, so that of the equal doubles is the same.
CU2CL_RARE float cu2cl_tiny_rest(float x, float y, bool is_nearest, int* quotient) {
    ulong a = cu2cl_soft_from_float(x), b = cu2cl_soft_from_float(y);
    return cu2cl_soft_to_float(cu2cl_soft_rest(a, b, is_nearest, quotient), CU2CL_TO_EVEN);
}

//@ cu2cl_tiny_fmod cu2cl_tiny_rest
float cu2cl_tiny_fmod(float x, float y) {
    int quotient;
    return cu2cl_tiny_rest(x, y, false, &quotient);
}

//@ cu2cl_tiny_remainder cu2cl_tiny_rest
float cu2cl_tiny_remainder(float x, float y) {
    int quotient;
    return cu2cl_tiny_rest(x, y, true, &quotient);
}

//@ cu2cl_tiny_remquo_$space cu2cl_tiny_rest
float cu2cl_tiny_remquo_$space(float x, float y, __$space int* quotient) {
    int lowest;
    float rest = cu2cl_tiny_rest(x, y, true, &lowest);
    *quotient = lowest;
    return rest;
}

//@ cu2cl_tiny_float_from_double_bits cu2cl_soft_to_float
float cu2cl_tiny_float_from_double_bits(ulong bits) {
    return cu2cl_soft_to_float(bits, CU2CL_TO_EVEN);
}

//@ cu2cl_tiny_double_bits_from_float cu2cl_bits_as_double
#define cu2cl_tiny_double_bits_from_float cu2cl_bits_as_double

//@ cu2cl_tiny_atomic_add_float_$space CU2CL_ADDEND cu2cl_tiny_add
float cu2cl_tiny_atomic_add_float_$space(volatile __$space float* address, float value) {
    uint old = 0, expected;
    do {
        expected = old;
        float sum = cu2cl_tiny_add(CU2CL_ADDEND_$space(as_float(old)), CU2CL_ADDEND_$space(value));
        uint bits = as_uint(CU2CL_ADDEND_$space(sum));
        old = atomic_cmpxchg((volatile __$space uint*)address, expected, bits);
    } while (old != expected);
    return as_float(old);
}
