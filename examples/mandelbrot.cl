// Translated from mandelbrot.cu by cu2cl 0.1.0.

// One template in two precisions. A device without doubles still builds the `float` kernel.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

typedef struct {
    float left, top, step;
} Window;

// In CUDA: `mandelbrot<float>`.
__kernel void mandelbrot_float(__global uchar* image, int width, Window window, uchar invert) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    float cr = window.left + (float)x * window.step, ci = window.top + (float)y * window.step;

    float zr = 0, zi = 0;
    int count = 0;
    while (count < 255 && zr * zr + zi * zi < 4) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        count++;
    }
    image[y * width + x] = invert ? 255 - count : count;
}

#ifdef cl_khr_fp64
// In CUDA: `mandelbrot<double>`.
__kernel void mandelbrot_double(__global uchar* image, int width, Window window, uchar invert) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    double cr = window.left + (double)x * window.step, ci = window.top + (double)y * window.step;

    double zr = 0, zi = 0;
    int count = 0;
    while (count < 255 && zr * zr + zi * zi < 4) {
        double next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        count++;
    }
    image[y * width + x] = invert ? 255 - count : count;
}
#endif

// The rest is for devices without doubles: the same code again, with their bits in integers.
// It is as exact, and much slower. Its constant doubles are worked out, and follow no edit above.
// `mandelbrot_double` first needs that at mandelbrot.cu:11.
#ifndef cl_khr_fp64

// `high.low` times two to the `exponent`, with the point after the highest bit. Only zero lacks
// that bit, and its exponent is below all others.
typedef struct {
    ulong high, low;
    int exponent, is_negative;
} cu2cl_real;

enum { CU2CL_TO_EVEN, CU2CL_TO_ZERO, CU2CL_UPWARD, CU2CL_DOWNWARD, CU2CL_TIES_AWAY };

#define CU2CL_SIGN 0x8000000000000000UL
#define CU2CL_ONE 0x3ff0000000000000UL
#define CU2CL_INFINITY 0x7ff0000000000000UL
#define CU2CL_QUIET 0x0008000000000000UL
#define CU2CL_INVALID 0xfff8000000000000UL

// The magnitude `digits` without its lowest `count` bits.
ulong cu2cl_round_off(ulong digits, int count, bool is_negative, int rounding) {
    ulong kept = count < 64 ? digits >> count : 0;
    ulong rest = count > 64 ? digits != 0 : count ? digits << (64 - count) : 0;
    if (rounding == CU2CL_TO_EVEN) return kept + (rest > CU2CL_SIGN - (kept & 1));
    if (rounding == CU2CL_TIES_AWAY) return kept + (rest >> 63);
    return kept + (rest && rounding == (is_negative ? CU2CL_DOWNWARD : CU2CL_UPWARD));
}

// The bits of the magnitude, in a format with so many bits after the point.
ulong cu2cl_real_encoded(cu2cl_real x, int places, int bias, int rounding) {
    ulong digits = x.exponent > bias ? ULONG_MAX : x.high | (x.low != 0);
    int exponent = clamp(x.exponent, 1 - bias, bias);
    int count = 63 - places + max(exponent - x.exponent, 0);
    // The leading bit adds one to the exponent's field, and so does a carry.
    return ((ulong)(exponent + bias - 1) << places) +
           cu2cl_round_off(digits, count, x.is_negative, rounding);
}

cu2cl_real cu2cl_real_normalized(ulong high, ulong low, int exponent, bool is_negative) {
    ulong first = high ? high : low, second = high ? low : 0;
    int shift = (int)clz(first | 1);
    exponent = first ? exponent - shift - (high ? 0 : 64) : -1000000;
    return (cu2cl_real){first << shift | second >> 1 >> (63 - shift), second << shift, exponent,
                        is_negative};
}

// `x` times two to the `scale`.
cu2cl_real cu2cl_real_of_long(long x, int scale) {
    return cu2cl_real_normalized(x < 0 ? -(ulong)x : (ulong)x, 0, 63 + scale, x < 0);
}

ulong cu2cl_soft_from_long(long x, int rounding) {
    return (x & CU2CL_SIGN) | cu2cl_real_encoded(cu2cl_real_of_long(x, 0), 52, 1023, rounding);
}

// The bits of the `double` that equals this number, on any device.
ulong cu2cl_bits_as_double(float value) {
    uint bits = as_uint(value), magnitude = bits & 0x7FFFFFFF;
    ulong sign = (ulong)(bits >> 31) << 63;
    if (magnitude == 0) return sign;
    if (magnitude >= 0x7F800000) return sign | (ulong)magnitude << 29 | 0x7FFUL << 52;
    uint shift = magnitude < 0x800000 ? clz(magnitude) - 8 : 0;
    return sign | (((ulong)magnitude << (29 + shift)) + ((ulong)(1023 - 127 - shift) << 52));
}

ulong cu2cl_soft_fabs(ulong x) { return x & ~CU2CL_SIGN; }

int cu2cl_soft_isnan(ulong x) { return cu2cl_soft_fabs(x) > CU2CL_INFINITY; }

ulong cu2cl_soft_from_float(float x) {
    ulong bits = cu2cl_bits_as_double(x);
    return cu2cl_soft_isnan(bits) ? bits | CU2CL_QUIET : bits;
}

int cu2cl_soft_isfinite(ulong x) { return cu2cl_soft_fabs(x) < CU2CL_INFINITY; }

int cu2cl_soft_are_numbers(ulong x, ulong y) {
    return !cu2cl_soft_isnan(x) && !cu2cl_soft_isnan(y);
}

int cu2cl_soft_is_zero(ulong x) { return x << 1 == 0; }

ulong cu2cl_soft_copysign(ulong x, ulong y) { return cu2cl_soft_fabs(x) | (y & CU2CL_SIGN); }

// The result where an operand is NaN or the operation is invalid.
ulong cu2cl_soft_nan(ulong x, ulong y) {
    return (cu2cl_soft_isnan(x) ? x : cu2cl_soft_isnan(y) ? y : CU2CL_INVALID) | CU2CL_QUIET;
}

// Of two factors that are not both finite.
ulong cu2cl_soft_unbounded_product(ulong x, ulong y) {
    if (cu2cl_soft_are_numbers(x, y) && !cu2cl_soft_is_zero(x) && !cu2cl_soft_is_zero(y))
        return cu2cl_soft_copysign(CU2CL_INFINITY, x ^ y);
    return cu2cl_soft_nan(x, y);
}

int cu2cl_soft_isinf(ulong x) { return cu2cl_soft_fabs(x) == CU2CL_INFINITY; }

cu2cl_real cu2cl_real_multiply(cu2cl_real x, cu2cl_real y) {
    ulong one = mul_hi(x.high, y.low), other = mul_hi(x.low, y.high);
    ulong part = x.high * y.high + one, low = part + other;
    ulong high = mul_hi(x.high, y.high) + (part < one) + (low < other);
    int shift = high < CU2CL_SIGN, exponent = high ? x.exponent + y.exponent + 1 - shift : -1000000;
    return (cu2cl_real){high << shift | (low >> 63 & shift), low << shift, exponent,
                        x.is_negative ^ y.is_negative};
}

// An infinity becomes two to the 1024.
cu2cl_real cu2cl_real_of(ulong x) {
    int field = (int)(x >> 52) & 0x7ff;
    ulong digits = x << 12 >> 1 | (field ? CU2CL_SIGN : 0);
    int shift = (int)clz(digits | 1), exponent = digits ? max(field, 1) - 1023 - shift : -1000000;
    return (cu2cl_real){digits << shift, 0, exponent, (int)(x >> 63)};
}

ulong cu2cl_real_rounded(cu2cl_real x) {
    return (ulong)x.is_negative << 63 | cu2cl_real_encoded(x, 52, 1023, CU2CL_TO_EVEN);
}

// Compares magnitudes.
bool cu2cl_real_is_smaller(cu2cl_real x, cu2cl_real y) {
    if (x.exponent != y.exponent) return x.exponent < y.exponent;
    return x.high != y.high ? x.high < y.high : x.low < y.low;
}

cu2cl_real cu2cl_real_add(cu2cl_real x, cu2cl_real y) {
    bool is_swapped = cu2cl_real_is_smaller(x, y);
    cu2cl_real large = is_swapped ? y : x, small = is_swapped ? x : y;
    // Both make room for a carry. What the smaller loses leaves a mark in its lowest bit.
    int shift = min(large.exponent - small.exponent + 1, 127), bits = shift & 63;
    ulong upper = shift < 64 ? small.high : 0, lower = shift < 64 ? small.low : small.high;
    ulong lost = (shift < 64 ? 0 : small.low) | lower << 1 << (63 - bits);
    ulong high = upper >> bits, low = upper << 1 << (63 - bits) | lower >> bits | (lost != 0);
    if (x.is_negative != y.is_negative) {
        high = ~high + (low == 0);
        low = -low;
    }
    ulong sum = low + (large.high << 63 | large.low >> 1);
    high += (large.high >> 1) + (sum < low);
    bool is_negative = high | sum ? large.is_negative : x.is_negative & y.is_negative;
    return cu2cl_real_normalized(high, sum, large.exponent + 1, is_negative);
}

ulong cu2cl_soft_fma(ulong x, ulong y, ulong z) {
    if (!cu2cl_soft_isfinite(x) || !cu2cl_soft_isfinite(y)) {
        if (cu2cl_soft_isnan(z) && cu2cl_soft_are_numbers(x, y)) return z | CU2CL_QUIET;
        ulong product = cu2cl_soft_unbounded_product(x, y);
        return cu2cl_soft_isinf(z) && (product ^ z) == CU2CL_SIGN ? CU2CL_INVALID : product;
    }
    if (!cu2cl_soft_isfinite(z)) return cu2cl_soft_isnan(z) ? z | CU2CL_QUIET : z;
    cu2cl_real product = cu2cl_real_multiply(cu2cl_real_of(x), cu2cl_real_of(y));
    return cu2cl_real_rounded(cu2cl_real_add(product, cu2cl_real_of(z)));
}

ulong cu2cl_soft_multiply(ulong x, ulong y) {
    if (!cu2cl_soft_isfinite(x) || !cu2cl_soft_isfinite(y))
        return cu2cl_soft_unbounded_product(x, y);
    return cu2cl_real_rounded(cu2cl_real_multiply(cu2cl_real_of(x), cu2cl_real_of(y)));
}

// An integer that is ordered as the number is.
long cu2cl_soft_rank(ulong x) { return x >> 63 ? -(long)cu2cl_soft_fabs(x) : (long)x; }

int cu2cl_soft_less(ulong x, ulong y) {
    return cu2cl_soft_are_numbers(x, y) && cu2cl_soft_rank(x) < cu2cl_soft_rank(y);
}

ulong cu2cl_soft_negate(ulong x) { return x ^ CU2CL_SIGN; }

ulong cu2cl_soft_add(ulong x, ulong y) {
    if (!cu2cl_soft_isfinite(x) || !cu2cl_soft_isfinite(y)) {
        if (!cu2cl_soft_are_numbers(x, y) || (x ^ y) == CU2CL_SIGN) return cu2cl_soft_nan(x, y);
        return cu2cl_soft_isinf(x) ? x : y;
    }
    return cu2cl_real_rounded(cu2cl_real_add(cu2cl_real_of(x), cu2cl_real_of(y)));
}

typedef ulong cu2cl_double;

// In CUDA: `mandelbrot<double>`.
__kernel void mandelbrot_double(__global uchar* image, int width, Window window, uchar invert) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    cu2cl_double cr = cu2cl_soft_fma(cu2cl_soft_from_long(x, CU2CL_TO_EVEN),
                                     cu2cl_soft_from_float(window.step),
                                     cu2cl_soft_from_float(window.left)),
        ci = cu2cl_soft_fma(cu2cl_soft_from_long(y, CU2CL_TO_EVEN),
                            cu2cl_soft_from_float(window.step), cu2cl_soft_from_float(window.top));

    cu2cl_double zr = 0x0, zi = 0x0;
    int count = 0;
    while (count < 255 &&
           cu2cl_soft_less(cu2cl_soft_fma(zr, zr, cu2cl_soft_multiply(zi, zi)),
                           0x4010000000000000UL)) {
        cu2cl_double next = cu2cl_soft_add(
            cu2cl_soft_fma(zr, zr, cu2cl_soft_negate(cu2cl_soft_multiply(zi, zi))), cr);
        zi = cu2cl_soft_fma(cu2cl_soft_multiply(0x4000000000000000UL, zr), zi, ci);
        zr = next;
        count++;
    }
    image[y * width + x] = invert ? 255 - count : count;
}

#endif
