// Doubles in software: the operations that have one right result. A `ulong` holds a double's bits.
// `cu2cl_soft_NAME` takes the place of OpenCL's `NAME`, or of the library's `cu2cl_NAME`.
//
// A NaN among the operands is passed on and made quiet, and an invalid operation gives CUDA's NaN.

//@ cu2cl_soft_fabs CU2CL_SOFT_BITS
ulong cu2cl_soft_fabs(ulong x) { return x & ~CU2CL_SIGN; }

//@ cu2cl_soft_negate CU2CL_SOFT_BITS
ulong cu2cl_soft_negate(ulong x) { return x ^ CU2CL_SIGN; }

//@ cu2cl_soft_copysign cu2cl_soft_fabs
ulong cu2cl_soft_copysign(ulong x, ulong y) { return cu2cl_soft_fabs(x) | (y & CU2CL_SIGN); }

//@ cu2cl_soft_signbit
int cu2cl_soft_signbit(ulong x) { return (int)(x >> 63); }

//@ cu2cl_soft_is_zero
int cu2cl_soft_is_zero(ulong x) { return x << 1 == 0; }

//@ cu2cl_soft_isnan cu2cl_soft_fabs
int cu2cl_soft_isnan(ulong x) { return cu2cl_soft_fabs(x) > CU2CL_INFINITY; }

//@ cu2cl_soft_isinf cu2cl_soft_fabs
int cu2cl_soft_isinf(ulong x) { return cu2cl_soft_fabs(x) == CU2CL_INFINITY; }

//@ cu2cl_soft_isfinite cu2cl_soft_fabs
int cu2cl_soft_isfinite(ulong x) { return cu2cl_soft_fabs(x) < CU2CL_INFINITY; }

//@ cu2cl_soft_isnormal cu2cl_soft_isfinite
int cu2cl_soft_isnormal(ulong x) { return cu2cl_soft_isfinite(x) && x & CU2CL_INFINITY; }

//@ cu2cl_soft_nan cu2cl_soft_isnan
// The result where an operand is NaN or the operation is invalid.
ulong cu2cl_soft_nan(ulong x, ulong y) {
    return (cu2cl_soft_isnan(x) ? x : cu2cl_soft_isnan(y) ? y : CU2CL_INVALID) | CU2CL_QUIET;
}

//@ cu2cl_soft_are_numbers cu2cl_soft_isnan
int cu2cl_soft_are_numbers(ulong x, ulong y) {
    return !cu2cl_soft_isnan(x) && !cu2cl_soft_isnan(y);
}

//@ cu2cl_soft_rank cu2cl_soft_fabs
// An integer that is ordered as the number is.
long cu2cl_soft_rank(ulong x) { return x >> 63 ? -(long)cu2cl_soft_fabs(x) : (long)x; }

//@ cu2cl_soft_equal cu2cl_soft_are_numbers cu2cl_soft_rank
int cu2cl_soft_equal(ulong x, ulong y) {
    return cu2cl_soft_are_numbers(x, y) && cu2cl_soft_rank(x) == cu2cl_soft_rank(y);
}

//@ cu2cl_soft_less cu2cl_soft_are_numbers cu2cl_soft_rank
int cu2cl_soft_less(ulong x, ulong y) {
    return cu2cl_soft_are_numbers(x, y) && cu2cl_soft_rank(x) < cu2cl_soft_rank(y);
}

//@ cu2cl_soft_less_equal cu2cl_soft_are_numbers cu2cl_soft_rank
int cu2cl_soft_less_equal(ulong x, ulong y) {
    return cu2cl_soft_are_numbers(x, y) && cu2cl_soft_rank(x) <= cu2cl_soft_rank(y);
}

//@ cu2cl_soft_fmin cu2cl_soft_equal cu2cl_soft_less
ulong cu2cl_soft_fmin(ulong x, ulong y) {
    if (cu2cl_soft_equal(x, y)) return x | y;  // -0 is less than +0.
    return cu2cl_soft_isnan(y) || cu2cl_soft_less(x, y) ? x : y;
}

//@ cu2cl_soft_fmax cu2cl_soft_equal cu2cl_soft_less
ulong cu2cl_soft_fmax(ulong x, ulong y) {
    if (cu2cl_soft_equal(x, y)) return x & y;  // -0 is less than +0.
    return cu2cl_soft_isnan(y) || cu2cl_soft_less(y, x) ? x : y;
}

//@ cu2cl_soft_add cu2cl_soft_isfinite cu2cl_soft_are_numbers cu2cl_soft_nan cu2cl_soft_isinf cu2cl_real_rounded cu2cl_real_add cu2cl_real_of
ulong cu2cl_soft_add(ulong x, ulong y) {
    if (!cu2cl_soft_isfinite(x) || !cu2cl_soft_isfinite(y)) {
        if (!cu2cl_soft_are_numbers(x, y) || (x ^ y) == CU2CL_SIGN) return cu2cl_soft_nan(x, y);
        return cu2cl_soft_isinf(x) ? x : y;
    }
    return cu2cl_real_rounded(cu2cl_real_add(cu2cl_real_of(x), cu2cl_real_of(y)));
}

//@ cu2cl_soft_opposite cu2cl_soft_isnan
// What a subtraction adds. A NaN keeps its sign.
ulong cu2cl_soft_opposite(ulong x) { return cu2cl_soft_isnan(x) ? x : x ^ CU2CL_SIGN; }

//@ cu2cl_soft_subtract cu2cl_soft_add cu2cl_soft_opposite
ulong cu2cl_soft_subtract(ulong x, ulong y) { return cu2cl_soft_add(x, cu2cl_soft_opposite(y)); }

//@ cu2cl_soft_unbounded_product cu2cl_soft_are_numbers cu2cl_soft_is_zero cu2cl_soft_copysign cu2cl_soft_nan
// Of two factors that are not both finite.
ulong cu2cl_soft_unbounded_product(ulong x, ulong y) {
    if (cu2cl_soft_are_numbers(x, y) && !cu2cl_soft_is_zero(x) && !cu2cl_soft_is_zero(y))
        return cu2cl_soft_copysign(CU2CL_INFINITY, x ^ y);
    return cu2cl_soft_nan(x, y);
}

//@ cu2cl_soft_multiply cu2cl_soft_isfinite cu2cl_soft_unbounded_product cu2cl_real_rounded cu2cl_real_multiply cu2cl_real_of
ulong cu2cl_soft_multiply(ulong x, ulong y) {
    if (!cu2cl_soft_isfinite(x) || !cu2cl_soft_isfinite(y))
        return cu2cl_soft_unbounded_product(x, y);
    return cu2cl_real_rounded(cu2cl_real_multiply(cu2cl_real_of(x), cu2cl_real_of(y)));
}

//@ cu2cl_soft_dadd_rn cu2cl_soft_add
ulong cu2cl_soft_dadd_rn(ulong x, ulong y) { return cu2cl_soft_add(x, y); }

//@ cu2cl_soft_dmul_rn cu2cl_soft_multiply
ulong cu2cl_soft_dmul_rn(ulong x, ulong y) { return cu2cl_soft_multiply(x, y); }

//@ cu2cl_soft_fma cu2cl_soft_isfinite cu2cl_soft_unbounded_product cu2cl_soft_isinf cu2cl_real_multiply cu2cl_real_of cu2cl_real_rounded cu2cl_real_add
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

//@ cu2cl_soft_divide cu2cl_soft_isinf cu2cl_soft_is_zero cu2cl_soft_are_numbers cu2cl_soft_nan cu2cl_soft_copysign cu2cl_real_of cu2cl_reciprocal cu2cl_real_rounded cu2cl_real_normalized
ulong cu2cl_soft_divide(ulong x, ulong y) {
    bool is_large = cu2cl_soft_isinf(x) || cu2cl_soft_is_zero(y);
    bool is_small = cu2cl_soft_isinf(y) || cu2cl_soft_is_zero(x);
    if (!cu2cl_soft_are_numbers(x, y) || (is_large && is_small)) return cu2cl_soft_nan(x, y);
    if (is_large || is_small) return cu2cl_soft_copysign(is_large ? CU2CL_INFINITY : 0, x ^ y);
    cu2cl_real a = cu2cl_real_of(x), b = cu2cl_real_of(y);
    // With 55 bits after its point, the quotient is right or one short. The remainder tells.
    ulong quotient = mul_hi(a.high, cu2cl_reciprocal(b.high)) >> 8, divisor = b.high >> 11;
    ulong rest = (a.high << 44) - quotient * divisor;
    return cu2cl_real_rounded(cu2cl_real_normalized(quotient + (rest >= divisor),
                                                    rest != 0 && rest != divisor,
                                                    a.exponent - b.exponent + 8, (x ^ y) >> 63));
}

//@ cu2cl_soft_sqrt cu2cl_soft_is_zero cu2cl_soft_nan cu2cl_real_of cu2cl_real_to_long cu2cl_real_sqrt cu2cl_real_rounded
ulong cu2cl_soft_sqrt(ulong x) {
    if (cu2cl_soft_is_zero(x) || x == CU2CL_INFINITY) return x;
    if (x > CU2CL_INFINITY) return cu2cl_soft_nan(x, x);
    cu2cl_real a = cu2cl_real_of(x);
    int exponent = a.exponent >> 1;
    // With 55 bits after its point, the root is right or one over. The remainder tells.
    ulong root = cu2cl_real_to_long(cu2cl_real_sqrt(a), 55 - exponent);
    long rest = (a.high << (47 + (a.exponent & 1))) - root * root;
    return cu2cl_real_rounded(
        cu2cl_real_normalized(root - (rest < 0), rest != 0, exponent + 8, false));
}

//@ cu2cl_soft_fdim cu2cl_soft_less_equal cu2cl_soft_subtract
ulong cu2cl_soft_fdim(ulong x, ulong y) {
    return cu2cl_soft_less_equal(x, y) ? 0 : cu2cl_soft_subtract(x, y);
}

//@ cu2cl_soft_from_float cu2cl_bits_as_double cu2cl_soft_isnan
ulong cu2cl_soft_from_float(float x) {
    ulong bits = cu2cl_bits_as_double(x);
    return cu2cl_soft_isnan(bits) ? bits | CU2CL_QUIET : bits;
}

//@ cu2cl_soft_from_long cu2cl_real_encoded cu2cl_real_of_long
ulong cu2cl_soft_from_long(long x, int rounding) {
    return (x & CU2CL_SIGN) | cu2cl_real_encoded(cu2cl_real_of_long(x, 0), 52, 1023, rounding);
}

//@ cu2cl_soft_from_ulong cu2cl_real_encoded cu2cl_real_normalized
ulong cu2cl_soft_from_ulong(ulong x, int rounding) {
    return cu2cl_real_encoded(cu2cl_real_normalized(x, 0, 63, false), 52, 1023, rounding);
}

//@ cu2cl_soft_to_float cu2cl_real_encoded cu2cl_real_of cu2cl_soft_isinf cu2cl_soft_isnan
float cu2cl_soft_to_float(ulong x, int rounding) {
    uint size = (uint)cu2cl_real_encoded(cu2cl_real_of(x), 23, 127, rounding);
    if (cu2cl_soft_isinf(x)) size = 0x7f800000;
    if (cu2cl_soft_isnan(x)) size = 0x7fc00000 | (uint)(x << 12 >> 41);
    return as_float((uint)(x >> 63) << 31 | size);
}

//@ cu2cl_soft_whole_magnitude cu2cl_real_of cu2cl_soft_isnan cu2cl_round_off
// It saturates, and NaN gives zero.
ulong cu2cl_soft_whole_magnitude(ulong x, int rounding) {
    cu2cl_real a = cu2cl_real_of(x);
    if (a.exponent > 63) return cu2cl_soft_isnan(x) ? 0 : ULONG_MAX;
    return cu2cl_round_off(a.high, 63 - a.exponent, a.is_negative, rounding);
}

//@ cu2cl_soft_to_long cu2cl_soft_whole_magnitude
long cu2cl_soft_to_long(ulong x, int rounding) {
    ulong size = cu2cl_soft_whole_magnitude(x, rounding);
    return x >> 63 ? -min(size, CU2CL_SIGN) : min(size, CU2CL_SIGN - 1);
}

//@ cu2cl_soft_to_ulong cu2cl_soft_whole_magnitude
ulong cu2cl_soft_to_ulong(ulong x, int rounding) {
    return x >> 63 ? 0 : cu2cl_soft_whole_magnitude(x, rounding);
}

//@ cu2cl_soft_double_to_int cu2cl_soft_to_long
int cu2cl_soft_double_to_int(ulong x) {
    return cu2cl_soft_isnan(x) ? INT_MIN : convert_int_sat(cu2cl_soft_to_long(x, CU2CL_TO_ZERO));
}

//@ cu2cl_soft_double_to_uint cu2cl_soft_to_ulong
uint cu2cl_soft_double_to_uint(ulong x) {
    return cu2cl_soft_isnan(x) ? 1u << 31 : convert_uint_sat(cu2cl_soft_to_ulong(x, CU2CL_TO_ZERO));
}

//@ cu2cl_soft_double_to_long cu2cl_soft_to_long
long cu2cl_soft_double_to_long(ulong x) {
    return cu2cl_soft_isnan(x) ? LONG_MIN : cu2cl_soft_to_long(x, CU2CL_TO_ZERO);
}

//@ cu2cl_soft_double_to_ulong cu2cl_soft_to_ulong
ulong cu2cl_soft_double_to_ulong(ulong x) {
    return cu2cl_soft_isnan(x) ? 1ul << 63 : cu2cl_soft_to_ulong(x, CU2CL_TO_ZERO);
}

//@ cu2cl_soft_whole cu2cl_soft_from_ulong cu2cl_soft_whole_magnitude cu2cl_soft_copysign
ulong cu2cl_soft_whole(ulong x, int rounding) {
    if (cu2cl_real_of(x).exponent >= 52) return cu2cl_soft_isnan(x) ? x | CU2CL_QUIET : x;
    ulong size = cu2cl_soft_from_ulong(cu2cl_soft_whole_magnitude(x, rounding), CU2CL_TO_ZERO);
    return cu2cl_soft_copysign(size, x);
}

//@ cu2cl_soft_floor cu2cl_soft_whole
ulong cu2cl_soft_floor(ulong x) { return cu2cl_soft_whole(x, CU2CL_DOWNWARD); }

//@ cu2cl_soft_ceil cu2cl_soft_whole
ulong cu2cl_soft_ceil(ulong x) { return cu2cl_soft_whole(x, CU2CL_UPWARD); }

//@ cu2cl_soft_trunc cu2cl_soft_whole
ulong cu2cl_soft_trunc(ulong x) { return cu2cl_soft_whole(x, CU2CL_TO_ZERO); }

//@ cu2cl_soft_rint cu2cl_soft_whole
ulong cu2cl_soft_rint(ulong x) { return cu2cl_soft_whole(x, CU2CL_TO_EVEN); }

//@ cu2cl_soft_round cu2cl_soft_whole
ulong cu2cl_soft_round(ulong x) { return cu2cl_soft_whole(x, CU2CL_TIES_AWAY); }

//@ cu2cl_soft_modf_$space cu2cl_soft_trunc cu2cl_soft_subtract
ulong cu2cl_soft_modf_$space(ulong x, __$space ulong* whole) {
    ulong part = cu2cl_soft_trunc(x);
    *whole = part;
    return cu2cl_soft_copysign(cu2cl_soft_isinf(x) ? 0 : cu2cl_soft_subtract(x, part), x);
}

//@ cu2cl_soft_ldexp cu2cl_soft_isfinite cu2cl_soft_isnan cu2cl_real_rounded cu2cl_real_scaled cu2cl_real_of
ulong cu2cl_soft_ldexp(ulong x, int scale) {
    if (!cu2cl_soft_isfinite(x)) return cu2cl_soft_isnan(x) ? x | CU2CL_QUIET : x;
    return cu2cl_real_rounded(cu2cl_real_scaled(cu2cl_real_of(x), clamp(scale, -4096, 4096)));
}

//@ cu2cl_soft_ilogb cu2cl_soft_isfinite cu2cl_real_of
int cu2cl_soft_ilogb(ulong x) {
    return cu2cl_soft_isfinite(x) ? cu2cl_real_of(x).exponent : INT_MAX;
}

//@ cu2cl_soft_logb cu2cl_soft_is_zero cu2cl_soft_isnan cu2cl_soft_from_long cu2cl_soft_ilogb
ulong cu2cl_soft_logb(ulong x) {
    if (cu2cl_soft_is_zero(x)) return CU2CL_SIGN | CU2CL_INFINITY;
    if (!cu2cl_soft_isfinite(x)) return cu2cl_soft_isnan(x) ? x | CU2CL_QUIET : CU2CL_INFINITY;
    return cu2cl_soft_from_long(cu2cl_soft_ilogb(x), CU2CL_TO_ZERO);
}

//@ cu2cl_soft_frexp_$space cu2cl_soft_is_zero cu2cl_soft_ilogb cu2cl_soft_ldexp
ulong cu2cl_soft_frexp_$space(ulong x, __$space int* exponent) {
    int scale = cu2cl_soft_isfinite(x) && !cu2cl_soft_is_zero(x) ? cu2cl_soft_ilogb(x) + 1 : 0;
    *exponent = scale;
    return cu2cl_soft_ldexp(x, -scale);
}

//@ cu2cl_soft_nextafter cu2cl_soft_nan cu2cl_soft_equal cu2cl_soft_is_zero cu2cl_soft_copysign cu2cl_soft_less cu2cl_soft_signbit
ulong cu2cl_soft_nextafter(ulong x, ulong y) {
    if (!cu2cl_soft_are_numbers(x, y)) return cu2cl_soft_nan(x, y);
    if (cu2cl_soft_equal(x, y)) return y;
    if (cu2cl_soft_is_zero(x)) return cu2cl_soft_copysign(1, y);
    return cu2cl_soft_less(x, y) == cu2cl_soft_signbit(x) ? x - 1 : x + 1;
}

//@ cu2cl_soft_rest cu2cl_soft_isfinite cu2cl_soft_is_zero cu2cl_soft_nan cu2cl_real_of cu2cl_soft_isinf cu2cl_real_rounded cu2cl_real_normalized
// What is left of `x` by a quotient that is truncated or nearest, and that quotient's lowest bits.
ulong cu2cl_soft_rest(ulong x, ulong y, bool is_nearest, int* quotient) {
    *quotient = 0;
    if (!cu2cl_soft_isfinite(x) || cu2cl_soft_isnan(y) || cu2cl_soft_is_zero(y))
        return cu2cl_soft_nan(x, y);
    cu2cl_real a = cu2cl_real_of(x), b = cu2cl_real_of(y);
    if (cu2cl_soft_isinf(y) || a.exponent < b.exponent - 1) return x;
    // Long division, in units of half of the divisor's last place.
    ulong rest = a.high >> 11, divisor = b.high >> 10, whole = 0;
    for (int left = a.exponent - b.exponent + 1; left > 0; left -= 10) {
        rest <<= min(left, 10);
        whole = (whole << min(left, 10)) + rest / divisor;
        rest %= divisor;
    }
    bool is_over = is_nearest && 2 * rest + (whole & 1) > divisor;
    int lowest = (int)(whole + is_over) & 7;
    *quotient = (x ^ y) >> 63 ? -lowest : lowest;
    return cu2cl_real_rounded(cu2cl_real_normalized(is_over ? divisor - rest : rest, 0,
                                                    b.exponent + 10, a.is_negative != is_over));
}

//@ cu2cl_soft_fmod cu2cl_soft_rest
ulong cu2cl_soft_fmod(ulong x, ulong y) {
    int quotient;
    return cu2cl_soft_rest(x, y, false, &quotient);
}

//@ cu2cl_soft_remainder cu2cl_soft_rest
ulong cu2cl_soft_remainder(ulong x, ulong y) {
    int quotient;
    return cu2cl_soft_rest(x, y, true, &quotient);
}

//@ cu2cl_soft_remquo_$space cu2cl_soft_rest
ulong cu2cl_soft_remquo_$space(ulong x, ulong y, __$space int* quotient) {
    int lowest;
    ulong rest = cu2cl_soft_rest(x, y, true, &lowest);
    *quotient = lowest;
    return rest;
}

//@ cu2cl_soft_read_only_double_$space
ulong cu2cl_soft_read_only_double_$space(const __$space ulong* address) { return *address; }

//@ cu2cl_soft_atomic_add_double_$space cu2cl_soft_add
ulong cu2cl_soft_atomic_add_double_$space(volatile __$space ulong* address, ulong value) {
    ulong old = 0, expected;
    do {
        expected = old;
        old = atom_cmpxchg(address, expected, cu2cl_soft_add(old, value));
    } while (old != expected);
    return old;
}
