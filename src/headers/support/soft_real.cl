// The numbers in which software doubles are computed, on devices that lack `cl_khr_fp64`. They have
// 128 bits and any exponent, and are never infinite or NaN. A sum or a product of doubles, or both
// in turn, loses nothing that its rounding depends on.

//@ cu2cl_real
// `high.low` times two to the `exponent`, with the point after the highest bit. Only zero lacks
// that bit, and its exponent is below all others.
typedef struct {
    ulong high, low;
    int exponent, is_negative;
} cu2cl_real;

//@ CU2CL_ROUNDING
enum { CU2CL_TO_EVEN, CU2CL_TO_ZERO, CU2CL_UPWARD, CU2CL_DOWNWARD, CU2CL_TIES_AWAY };

//@ CU2CL_SOFT_BITS
#define CU2CL_SIGN 0x8000000000000000UL
#define CU2CL_ONE 0x3ff0000000000000UL
#define CU2CL_INFINITY 0x7ff0000000000000UL
#define CU2CL_QUIET 0x0008000000000000UL
#define CU2CL_INVALID 0xfff8000000000000UL

//@ cu2cl_real_normalized cu2cl_real
cu2cl_real cu2cl_real_normalized(ulong high, ulong low, int exponent, bool is_negative) {
    ulong first = high ? high : low, second = high ? low : 0;
    int shift = (int)clz(first | 1);
    exponent = first ? exponent - shift - (high ? 0 : 64) : -1000000;
    return (cu2cl_real){first << shift | second >> 1 >> (63 - shift), second << shift, exponent,
                        is_negative};
}

//@ cu2cl_real_of_long cu2cl_real_normalized
// `x` times two to the `scale`.
cu2cl_real cu2cl_real_of_long(long x, int scale) {
    return cu2cl_real_normalized(x < 0 ? -(ulong)x : (ulong)x, 0, 63 + scale, x < 0);
}

//@ cu2cl_real_of cu2cl_real CU2CL_SOFT_BITS
// An infinity becomes two to the 1024.
cu2cl_real cu2cl_real_of(ulong x) {
    int field = (int)(x >> 52) & 0x7ff;
    ulong digits = x << 12 >> 1 | (field ? CU2CL_SIGN : 0);
    int shift = (int)clz(digits | 1), exponent = digits ? max(field, 1) - 1023 - shift : -1000000;
    return (cu2cl_real){digits << shift, 0, exponent, (int)(x >> 63)};
}

//@ cu2cl_round_off CU2CL_ROUNDING CU2CL_SOFT_BITS
// The magnitude `digits` without its lowest `count` bits.
ulong cu2cl_round_off(ulong digits, int count, bool is_negative, int rounding) {
    ulong kept = count < 64 ? digits >> count : 0;
    ulong rest = count > 64 ? digits != 0 : count ? digits << (64 - count) : 0;
    if (rounding == CU2CL_TO_EVEN) return kept + (rest > CU2CL_SIGN - (kept & 1));
    if (rounding == CU2CL_TIES_AWAY) return kept + (rest >> 63);
    return kept + (rest && rounding == (is_negative ? CU2CL_DOWNWARD : CU2CL_UPWARD));
}

//@ cu2cl_real_encoded cu2cl_real cu2cl_round_off
// The bits of the magnitude, in a format with so many bits after the point.
ulong cu2cl_real_encoded(cu2cl_real x, int places, int bias, int rounding) {
    ulong digits = x.exponent > bias ? ULONG_MAX : x.high | (x.low != 0);
    int exponent = clamp(x.exponent, 1 - bias, bias);
    int count = 63 - places + max(exponent - x.exponent, 0);
    // The leading bit adds one to the exponent's field, and so does a carry.
    return ((ulong)(exponent + bias - 1) << places) +
           cu2cl_round_off(digits, count, x.is_negative, rounding);
}

//@ cu2cl_real_rounded cu2cl_real_encoded
ulong cu2cl_real_rounded(cu2cl_real x) {
    return (ulong)x.is_negative << 63 | cu2cl_real_encoded(x, 52, 1023, CU2CL_TO_EVEN);
}

//@ cu2cl_real_to_long cu2cl_real cu2cl_round_off
// The whole number nearest to `x` times two to the `scale`, which must fit.
long cu2cl_real_to_long(cu2cl_real x, int scale) {
    long size = cu2cl_round_off(x.high, 63 - scale - x.exponent, false, CU2CL_TIES_AWAY);
    return x.is_negative ? -size : size;
}

//@ cu2cl_real_scaled cu2cl_real
cu2cl_real cu2cl_real_scaled(cu2cl_real x, int scale) {
    x.exponent += scale;
    return x;
}

//@ cu2cl_real_negated cu2cl_real
cu2cl_real cu2cl_real_negated(cu2cl_real x, bool is_wanted) {
    x.is_negative ^= is_wanted;
    return x;
}

//@ cu2cl_real_is_smaller cu2cl_real
// Compares magnitudes.
bool cu2cl_real_is_smaller(cu2cl_real x, cu2cl_real y) {
    if (x.exponent != y.exponent) return x.exponent < y.exponent;
    return x.high != y.high ? x.high < y.high : x.low < y.low;
}

//@ cu2cl_real_add cu2cl_real_is_smaller cu2cl_real_normalized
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

//@ cu2cl_real_subtract cu2cl_real_add cu2cl_real_negated
cu2cl_real cu2cl_real_subtract(cu2cl_real x, cu2cl_real y) {
    return cu2cl_real_add(x, cu2cl_real_negated(y, true));
}

//@ cu2cl_real_plus cu2cl_real_add cu2cl_real_of_long
cu2cl_real cu2cl_real_plus(cu2cl_real x, long whole) {
    return cu2cl_real_add(x, cu2cl_real_of_long(whole, 0));
}

//@ cu2cl_real_multiply cu2cl_real CU2CL_SOFT_BITS
cu2cl_real cu2cl_real_multiply(cu2cl_real x, cu2cl_real y) {
    ulong one = mul_hi(x.high, y.low), other = mul_hi(x.low, y.high);
    ulong part = x.high * y.high + one, low = part + other;
    ulong high = mul_hi(x.high, y.high) + (part < one) + (low < other);
    int shift = high < CU2CL_SIGN, exponent = high ? x.exponent + y.exponent + 1 - shift : -1000000;
    return (cu2cl_real){high << shift | (low >> 63 & shift), low << shift, exponent,
                        x.is_negative ^ y.is_negative};
}

//@ cu2cl_reciprocal
// Two to the 127 over `digits`, whose highest bit is set, less a few units. By Newton's method.
ulong cu2cl_reciprocal(ulong digits) {
    ulong result = (ulong)(UINT_MAX / ((uint)(digits >> 48) + 1)) << 47;
    for (int step = 0; step < 3; step++) result += mul_hi(result, ~mul_hi(digits, result) << 1);
    return result;
}

//@ cu2cl_real_divide cu2cl_reciprocal cu2cl_real_multiply cu2cl_real_subtract
// About 120 bits are right.
cu2cl_real cu2cl_real_divide(cu2cl_real x, cu2cl_real y) {
    cu2cl_real inverse =
        cu2cl_real_normalized(cu2cl_reciprocal(y.high), 0, -1 - y.exponent, y.is_negative);
    cu2cl_real guess = cu2cl_real_multiply(x, inverse);
    cu2cl_real rest = cu2cl_real_subtract(x, cu2cl_real_multiply(guess, y));
    return x.high ? cu2cl_real_add(guess, cu2cl_real_multiply(rest, inverse)) : guess;
}

//@ cu2cl_real_rsqrt cu2cl_real_multiply cu2cl_real_plus cu2cl_real_negated cu2cl_real_scaled
// About 80 bits are right, after two steps of Newton's method from the root of a `float`.
cu2cl_real cu2cl_real_rsqrt(cu2cl_real x) {
    float leading = as_float((uint)(x.high >> 40) + ((126 + (x.exponent & 1)) << 23));
    cu2cl_real root = cu2cl_real_of_long((int)(rsqrt(leading) * 0x1p24f), -24 - (x.exponent >> 1));
    for (int step = 0; step < 2; step++) {
        cu2cl_real one = cu2cl_real_multiply(x, cu2cl_real_multiply(root, root));
        cu2cl_real factor = cu2cl_real_plus(cu2cl_real_negated(one, true), 3);
        root = cu2cl_real_multiply(root, cu2cl_real_scaled(factor, -1));
    }
    return root;
}

//@ cu2cl_real_sqrt cu2cl_real_rsqrt
cu2cl_real cu2cl_real_sqrt(cu2cl_real x) {
    return cu2cl_real_multiply(x, cu2cl_real_rsqrt(x));
}
