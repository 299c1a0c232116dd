// Doubles in software: the elementary functions. Each is computed to about 60 bits and rounded
// once, so its error is little more than half a unit in the last place.

//@ CU2CL_PI cu2cl_real
#define CU2CL_PI ((cu2cl_real){0xc90fdaa22168c234UL, 0xc4c6628b80dc1cd1UL, 1, false})

//@ CU2CL_LN_2 cu2cl_real
#define CU2CL_LN_2 ((cu2cl_real){0xb17217f7d1cf79abUL, 0xc9e3b39803f2f6afUL, -1, false})

//@ CU2CL_LOG2_E cu2cl_real
#define CU2CL_LOG2_E ((cu2cl_real){0xb8aa3b295c17f0bbUL, 0xbe87fed0691d3e88UL, 0, false})

//@ CU2CL_LOG2_10 cu2cl_real
#define CU2CL_LOG2_10 ((cu2cl_real){0xd49a784bcd1b8afeUL, 0x492bf6ff4dafdb4cUL, 1, false})

//@ CU2CL_LOG10_E cu2cl_real
#define CU2CL_LOG10_E ((cu2cl_real){0xde5bd8a937287195UL, 0x355baaafad33dc32UL, -2, false})

//@ cu2cl_real_factorial_series cu2cl_real_to_long cu2cl_real_of_long
// The sum of `z^k / (first + k step)!`, for `z` between -1 and 1.
cu2cl_real cu2cl_real_factorial_series(cu2cl_real z, int first, int step) {
    long factor = cu2cl_real_to_long(z, 63), sum = 0, factorial = 2432902008176640000;
#pragma unroll
    for (int n = 20; n >= 0; n--) {
        if (n >= first && (n - first) % step == 0)
            sum = (1L << 62) / factorial + 2 * mul_hi(factor, sum);
        factorial /= n ? n : 1;
    }
    return cu2cl_real_of_long(sum, -62);
}

//@ cu2cl_real_odd_series cu2cl_real_negated cu2cl_real_multiply cu2cl_real_to_long cu2cl_real_plus
// `x + x^3 / 3 + x^5 / 5 …`, which is `atanh(x)`, or with alternating signs `atan(x)`.
cu2cl_real cu2cl_real_odd_series(cu2cl_real x, bool alternates) {
    cu2cl_real z = cu2cl_real_negated(cu2cl_real_multiply(x, x), alternates);
    long factor = cu2cl_real_to_long(z, 64), sum = 0;
#pragma unroll
    for (int n = 49; n >= 3; n -= 2) {
        if (alternates || n < 30) sum = (long)(ULONG_MAX / n) + mul_hi(factor, sum);
    }
    cu2cl_real tail = cu2cl_real_multiply(z, cu2cl_real_of_long(sum, -64));
    return cu2cl_real_multiply(x, cu2cl_real_plus(tail, 1));
}

//@ cu2cl_real_exp2 cu2cl_real_multiply cu2cl_real_plus CU2CL_LN_2 cu2cl_real_factorial_series cu2cl_real_scaled
// Its difference from 1 is as precise as itself.
cu2cl_real cu2cl_real_exp2(cu2cl_real x) {
    x.exponent = min(x.exponent, 13);  // Far beyond any double.
    long whole = cu2cl_real_to_long(x, 0);
    cu2cl_real rest = cu2cl_real_multiply(cu2cl_real_plus(x, -whole), CU2CL_LN_2);
    cu2cl_real growth = cu2cl_real_multiply(rest, cu2cl_real_factorial_series(rest, 1, 1));
    return cu2cl_real_scaled(cu2cl_real_plus(growth, 1), (int)whole);
}

//@ cu2cl_real_exp cu2cl_real_exp2 CU2CL_LOG2_E
cu2cl_real cu2cl_real_exp(cu2cl_real x) {
    return cu2cl_real_exp2(cu2cl_real_multiply(x, CU2CL_LOG2_E));
}

//@ cu2cl_real_log cu2cl_real_divide CU2CL_LN_2 cu2cl_real_scaled cu2cl_real_odd_series
// Of the magnitude. About 66 bits are right, which `pow` needs.
cu2cl_real cu2cl_real_log(cu2cl_real x) {
    int exponent = x.exponent + (x.high > 0xb504f333f9de6484UL);  // The root of 2.
    cu2cl_real near_one = {x.high, x.low, x.exponent - exponent, false};
    cu2cl_real ratio =
        cu2cl_real_divide(cu2cl_real_plus(near_one, -1), cu2cl_real_plus(near_one, 1));
    return cu2cl_real_add(cu2cl_real_multiply(cu2cl_real_of_long(exponent, 0), CU2CL_LN_2),
                          cu2cl_real_scaled(cu2cl_real_odd_series(ratio, false), 1));
}

//@ cu2cl_soft_unless_nan cu2cl_soft_isnan cu2cl_real_rounded
ulong cu2cl_soft_unless_nan(ulong x, cu2cl_real result) {
    return cu2cl_soft_isnan(x) ? x | CU2CL_QUIET : cu2cl_real_rounded(result);
}

//@ cu2cl_soft_is_below cu2cl_soft_fabs
// Whether the magnitude is less than two to the `exponent`.
int cu2cl_soft_is_below(ulong x, int exponent) {
    return cu2cl_soft_fabs(x) < (ulong)(1023 + exponent) << 52;
}

//@ cu2cl_soft_exp cu2cl_soft_unless_nan cu2cl_real_exp cu2cl_real_of
ulong cu2cl_soft_exp(ulong x) { return cu2cl_soft_unless_nan(x, cu2cl_real_exp(cu2cl_real_of(x))); }

//@ cu2cl_soft_exp2 cu2cl_soft_unless_nan cu2cl_real_exp2 cu2cl_real_of
ulong cu2cl_soft_exp2(ulong x) {
    return cu2cl_soft_unless_nan(x, cu2cl_real_exp2(cu2cl_real_of(x)));
}

//@ cu2cl_soft_exp10 cu2cl_real_of CU2CL_LOG2_10 cu2cl_soft_unless_nan cu2cl_real_exp2
ulong cu2cl_soft_exp10(ulong x) {
    cu2cl_real power = cu2cl_real_multiply(cu2cl_real_of(x), CU2CL_LOG2_10);
    return cu2cl_soft_unless_nan(x, cu2cl_real_exp2(power));
}

//@ cu2cl_soft_expm1 cu2cl_soft_is_below cu2cl_soft_unless_nan cu2cl_real_exp cu2cl_real_of
ulong cu2cl_soft_expm1(ulong x) {
    if (cu2cl_soft_is_below(x, -56)) return x;
    return cu2cl_soft_unless_nan(x, cu2cl_real_plus(cu2cl_real_exp(cu2cl_real_of(x)), -1));
}

//@ cu2cl_soft_logarithm cu2cl_soft_is_zero cu2cl_soft_nan cu2cl_real_rounded cu2cl_real_log cu2cl_real_of
// The natural one, times a factor.
ulong cu2cl_soft_logarithm(ulong x, cu2cl_real factor) {
    if (cu2cl_soft_is_zero(x)) return CU2CL_SIGN | CU2CL_INFINITY;
    if (x >= CU2CL_INFINITY) return x == CU2CL_INFINITY ? x : cu2cl_soft_nan(x, x);
    return cu2cl_real_rounded(cu2cl_real_multiply(cu2cl_real_log(cu2cl_real_of(x)), factor));
}

//@ cu2cl_soft_log cu2cl_soft_logarithm
ulong cu2cl_soft_log(ulong x) { return cu2cl_soft_logarithm(x, cu2cl_real_of(CU2CL_ONE)); }

//@ cu2cl_soft_log2 cu2cl_soft_logarithm CU2CL_LOG2_E
ulong cu2cl_soft_log2(ulong x) { return cu2cl_soft_logarithm(x, CU2CL_LOG2_E); }

//@ cu2cl_soft_log10 cu2cl_soft_logarithm CU2CL_LOG10_E
ulong cu2cl_soft_log10(ulong x) { return cu2cl_soft_logarithm(x, CU2CL_LOG10_E); }

//@ cu2cl_soft_log1p cu2cl_soft_is_below cu2cl_soft_less cu2cl_soft_nan cu2cl_real_rounded cu2cl_real_log cu2cl_real_of
ulong cu2cl_soft_log1p(ulong x) {
    if (cu2cl_soft_is_below(x, -56) || x == CU2CL_INFINITY) return x;
    if (x == (CU2CL_SIGN | CU2CL_ONE)) return CU2CL_SIGN | CU2CL_INFINITY;
    if (!cu2cl_soft_less(CU2CL_SIGN | CU2CL_ONE, x)) return cu2cl_soft_nan(x, x);
    return cu2cl_real_rounded(cu2cl_real_log(cu2cl_real_plus(cu2cl_real_of(x), 1)));
}

//@ cu2cl_soft_pow cu2cl_soft_is_zero cu2cl_soft_are_numbers cu2cl_soft_nan cu2cl_real_of cu2cl_soft_isinf cu2cl_real_log cu2cl_real_rounded cu2cl_real_exp
ulong cu2cl_soft_pow(ulong x, ulong y) {
    if (x == CU2CL_ONE || cu2cl_soft_is_zero(y)) return CU2CL_ONE;
    if (!cu2cl_soft_are_numbers(x, y)) return cu2cl_soft_nan(x, y);
    cu2cl_real power = cu2cl_real_of(y);
    // The power's digits from its units on.
    ulong last = power.exponent < 0 ? 1 : power.exponent < 64 ? power.high << power.exponent : 0;
    ulong sign = last == CU2CL_SIGN ? x & CU2CL_SIGN : 0;
    if (cu2cl_soft_is_zero(x) || cu2cl_soft_isinf(x))
        return sign | (cu2cl_soft_is_zero(x) == power.is_negative ? CU2CL_INFINITY : 0);
    if (x >> 63 && last << 1) return CU2CL_INVALID;
    power = cu2cl_real_multiply(power, cu2cl_real_log(cu2cl_real_of(x)));
    return sign | cu2cl_real_rounded(cu2cl_real_exp(power));
}

//@ cu2cl_soft_rsqrt cu2cl_soft_is_zero cu2cl_soft_nan cu2cl_real_rounded cu2cl_real_rsqrt cu2cl_real_of
ulong cu2cl_soft_rsqrt(ulong x) {
    if (cu2cl_soft_is_zero(x) || x == CU2CL_INFINITY) return x ^ CU2CL_INFINITY;
    if (x > CU2CL_INFINITY) return cu2cl_soft_nan(x, x);
    return cu2cl_real_rounded(cu2cl_real_rsqrt(cu2cl_real_of(x)));
}

//@ cu2cl_soft_cbrt cu2cl_soft_is_zero cu2cl_soft_isinf cu2cl_real_log cu2cl_real_of cu2cl_soft_unless_nan cu2cl_real_exp
ulong cu2cl_soft_cbrt(ulong x) {
    if (cu2cl_soft_is_zero(x) || cu2cl_soft_isinf(x)) return x;
    cu2cl_real power =
        cu2cl_real_divide(cu2cl_real_log(cu2cl_real_of(x)), cu2cl_real_of_long(3, 0));
    return cu2cl_soft_unless_nan(x, cu2cl_real_negated(cu2cl_real_exp(power), x >> 63));
}

//@ cu2cl_real_square cu2cl_real_multiply cu2cl_real_of
cu2cl_real cu2cl_real_square(ulong x) {
    return cu2cl_real_multiply(cu2cl_real_of(x), cu2cl_real_of(x));
}

//@ cu2cl_soft_hypot cu2cl_soft_isinf cu2cl_soft_are_numbers cu2cl_soft_nan cu2cl_real_square cu2cl_real_rounded cu2cl_real_sqrt
ulong cu2cl_soft_hypot(ulong x, ulong y) {
    if (cu2cl_soft_isinf(x) || cu2cl_soft_isinf(y)) return CU2CL_INFINITY;
    if (!cu2cl_soft_are_numbers(x, y)) return cu2cl_soft_nan(x, y);
    cu2cl_real sum = cu2cl_real_add(cu2cl_real_square(x), cu2cl_real_square(y));
    return cu2cl_real_rounded(cu2cl_real_sqrt(sum));
}

//@ cu2cl_real_right_angles cu2cl_real_of cu2cl_real_multiply cu2cl_real_normalized
// How many right angles `x` radians are, without whole turns.
cu2cl_real cu2cl_real_right_angles(ulong x) {
    // The digits of 2 / pi, with the point after the first word.
    const ulong digits[] = {
        0x0000000000000000UL, 0xa2f9836e4e441529UL, 0xfc2757d1f534ddc0UL, 0xdb6295993c439041UL,
        0xfe5163abdebbc561UL, 0xb7246e3a424dd2e0UL, 0x06492eea09d1921cUL, 0xfe1deb1cb129a73eUL,
        0xe88235f52ebb4484UL, 0xe99c7026b45f7e41UL, 0x3991d639835339f4UL, 0x9c845f8bbdf9283bUL,
        0x1ff897ffde05980fUL, 0xef2f118b5a0a6d1fUL, 0x6d367ecf27cb09b7UL, 0x4f463f669e5fea2dUL,
        0x7527bac7ebe5f17bUL, 0x3d0739f78a5292eaUL, 0x6bfb5fb11f8d5d08UL, 0x56033046fc7b6babUL,
    };
    cu2cl_real a = cu2cl_real_of(x);
    if (a.exponent < 0) {
        cu2cl_real factor = {digits[1], digits[2], -1, false};
        return cu2cl_real_multiply(a, factor);
    }
    // Earlier digits than these give only whole turns.
    int word = (a.exponent + 10) >> 6, shift = (a.exponent + 10) & 63;
    ulong whole = a.high >> 11, part[3];
    for (int i = 0; i < 3; i++)
        part[i] = digits[word + i] << shift | digits[word + i + 1] >> 1 >> (63 - shift);
    ulong carried = mul_hi(whole, part[2]), low = whole * part[1] + carried;
    ulong high = whole * part[0] + mul_hi(whole, part[1]) + (low < carried);
    return cu2cl_real_normalized(high, low, 1, a.is_negative);
}

//@ cu2cl_real_sine cu2cl_real_plus cu2cl_real_multiply cu2cl_real_scaled CU2CL_PI cu2cl_real_negated cu2cl_real_factorial_series
// Of so many right angles and `more`.
cu2cl_real cu2cl_real_sine(cu2cl_real angle, int more) {
    long whole = cu2cl_real_to_long(angle, 0);
    if (whole) angle = cu2cl_real_plus(angle, -whole);
    cu2cl_real rest = cu2cl_real_multiply(angle, cu2cl_real_scaled(CU2CL_PI, -1));
    cu2cl_real z = cu2cl_real_negated(cu2cl_real_multiply(rest, rest), true);
    cu2cl_real result = (whole + more) & 1
                            ? cu2cl_real_factorial_series(z, 0, 2)
                            : cu2cl_real_multiply(rest, cu2cl_real_factorial_series(z, 1, 2));
    return cu2cl_real_negated(result, (whole + more) & 2);
}

//@ cu2cl_soft_if_finite cu2cl_soft_isfinite cu2cl_real_rounded cu2cl_soft_nan
ulong cu2cl_soft_if_finite(ulong x, cu2cl_real result) {
    return cu2cl_soft_isfinite(x) ? cu2cl_real_rounded(result) : cu2cl_soft_nan(x, x);
}

//@ cu2cl_soft_sin cu2cl_soft_if_finite cu2cl_real_sine cu2cl_real_right_angles
ulong cu2cl_soft_sin(ulong x) {
    return cu2cl_soft_if_finite(x, cu2cl_real_sine(cu2cl_real_right_angles(x), 0));
}

//@ cu2cl_soft_cos cu2cl_soft_if_finite cu2cl_real_sine cu2cl_real_right_angles
ulong cu2cl_soft_cos(ulong x) {
    return cu2cl_soft_if_finite(x, cu2cl_real_sine(cu2cl_real_right_angles(x), 1));
}

//@ cu2cl_soft_sincos_$space cu2cl_soft_cos cu2cl_soft_sin
ulong cu2cl_soft_sincos_$space(ulong x, __$space ulong* cosine) {
    *cosine = cu2cl_soft_cos(x);
    return cu2cl_soft_sin(x);
}

//@ cu2cl_soft_tan cu2cl_real_right_angles cu2cl_real_divide cu2cl_real_sine cu2cl_soft_if_finite
ulong cu2cl_soft_tan(ulong x) {
    cu2cl_real angle = cu2cl_real_right_angles(x);
    cu2cl_real ratio = cu2cl_real_divide(cu2cl_real_sine(angle, 0), cu2cl_real_sine(angle, 1));
    return cu2cl_soft_if_finite(x, ratio);
}

//@ cu2cl_real_sine_of_half_turns cu2cl_soft_is_below cu2cl_real_sine cu2cl_real_of
cu2cl_real cu2cl_real_sine_of_half_turns(ulong x, int more) {
    ulong reduced = cu2cl_soft_is_below(x, 53) ? x : 0;  // Larger doubles are even.
    return cu2cl_real_sine(cu2cl_real_scaled(cu2cl_real_of(reduced), 1), more);
}

//@ cu2cl_soft_sinpi cu2cl_soft_if_finite cu2cl_real_sine_of_half_turns cu2cl_soft_is_zero
ulong cu2cl_soft_sinpi(ulong x) {
    ulong result = cu2cl_soft_if_finite(x, cu2cl_real_sine_of_half_turns(x, 0));
    return cu2cl_soft_is_zero(result) ? x & CU2CL_SIGN : result;
}

//@ cu2cl_soft_cospi cu2cl_soft_if_finite cu2cl_real_sine_of_half_turns cu2cl_soft_is_zero
ulong cu2cl_soft_cospi(ulong x) {
    ulong result = cu2cl_soft_if_finite(x, cu2cl_real_sine_of_half_turns(x, 1));
    return cu2cl_soft_is_zero(result) ? 0 : result;
}

//@ cu2cl_real_angle cu2cl_real_divide CU2CL_PI cu2cl_real_odd_series cu2cl_real_rounded
// Of the point (x, y), as a double.
ulong cu2cl_real_angle(cu2cl_real y, cu2cl_real x) {
    bool is_steep = y.high && cu2cl_real_is_smaller(x, y);
    cu2cl_real rise = is_steep ? x : y, run = is_steep ? y : x;
    rise.is_negative = run.is_negative = false;
    // From 0.4 on, the series is taken from the diagonal.
    cu2cl_real limit = cu2cl_real_multiply(run, cu2cl_real_of_long(53, -7));
    bool is_far = rise.high && cu2cl_real_is_smaller(limit, rise);
    cu2cl_real slope = cu2cl_real_divide(is_far ? cu2cl_real_subtract(rise, run) : rise,
                                         is_far ? cu2cl_real_add(rise, run) : run);
    int eighths = is_steep ? 2 - is_far : is_far;
    if (x.is_negative) eighths = 4 - eighths;
    cu2cl_real angle = cu2cl_real_add(
        cu2cl_real_multiply(cu2cl_real_of_long(eighths, -2), CU2CL_PI),
        cu2cl_real_negated(cu2cl_real_odd_series(slope, true), is_steep != x.is_negative));
    angle.is_negative = y.is_negative;
    return cu2cl_real_rounded(angle);
}

//@ cu2cl_soft_atan2 cu2cl_soft_are_numbers cu2cl_soft_nan cu2cl_real_angle cu2cl_real_scaled cu2cl_real_of cu2cl_soft_isinf
ulong cu2cl_soft_atan2(ulong y, ulong x) {
    if (!cu2cl_soft_are_numbers(y, x)) return cu2cl_soft_nan(y, x);
    return cu2cl_real_angle(cu2cl_real_scaled(cu2cl_real_of(y), cu2cl_soft_isinf(y) ? 2048 : 0),
                            cu2cl_real_scaled(cu2cl_real_of(x), cu2cl_soft_isinf(x) ? 2048 : 0));
}

//@ cu2cl_soft_atan cu2cl_soft_atan2
ulong cu2cl_soft_atan(ulong x) { return cu2cl_soft_atan2(x, CU2CL_ONE); }

//@ cu2cl_real_other_side cu2cl_real_sqrt cu2cl_real_square
// Of a right triangle whose hypotenuse is 1.
cu2cl_real cu2cl_real_other_side(ulong x) {
    return cu2cl_real_sqrt(cu2cl_real_plus(cu2cl_real_negated(cu2cl_real_square(x), true), 1));
}

//@ cu2cl_soft_asin cu2cl_soft_nan cu2cl_real_angle cu2cl_real_other_side
ulong cu2cl_soft_asin(ulong x) {
    if (cu2cl_soft_fabs(x) > CU2CL_ONE) return cu2cl_soft_nan(x, x);
    return cu2cl_real_angle(cu2cl_real_of(x), cu2cl_real_other_side(x));
}

//@ cu2cl_soft_acos cu2cl_soft_nan cu2cl_real_angle cu2cl_real_other_side
ulong cu2cl_soft_acos(ulong x) {
    if (cu2cl_soft_fabs(x) > CU2CL_ONE) return cu2cl_soft_nan(x, x);
    return cu2cl_real_angle(cu2cl_real_other_side(x), cu2cl_real_of(x));
}

//@ cu2cl_real_hyperbolic cu2cl_real_exp cu2cl_real_of cu2cl_real_divide
// Half of the sum of `exp(x)` and its reciprocal, or of their difference.
cu2cl_real cu2cl_real_hyperbolic(ulong x, bool is_difference) {
    cu2cl_real power = cu2cl_real_exp(cu2cl_real_of(x));
    cu2cl_real inverse = cu2cl_real_divide(cu2cl_real_of_long(is_difference ? -1 : 1, 0), power);
    return cu2cl_real_scaled(cu2cl_real_add(power, inverse), -1);
}

//@ cu2cl_soft_sinh cu2cl_soft_is_below cu2cl_soft_unless_nan cu2cl_real_hyperbolic
ulong cu2cl_soft_sinh(ulong x) {
    if (cu2cl_soft_is_below(x, -28)) return x;
    return cu2cl_soft_unless_nan(x, cu2cl_real_hyperbolic(x, true));
}

//@ cu2cl_soft_cosh cu2cl_soft_unless_nan cu2cl_real_hyperbolic
ulong cu2cl_soft_cosh(ulong x) { return cu2cl_soft_unless_nan(x, cu2cl_real_hyperbolic(x, false)); }

//@ cu2cl_soft_tanh cu2cl_soft_is_below cu2cl_real_exp cu2cl_real_of cu2cl_real_divide cu2cl_soft_unless_nan
ulong cu2cl_soft_tanh(ulong x) {
    if (cu2cl_soft_is_below(x, -28)) return x;
    cu2cl_real power = cu2cl_real_exp(cu2cl_real_scaled(cu2cl_real_of(x), 1));
    cu2cl_real ratio = cu2cl_real_divide(cu2cl_real_plus(power, -1), cu2cl_real_plus(power, 1));
    return cu2cl_soft_unless_nan(x, ratio);
}

//@ cu2cl_real_area cu2cl_real_sqrt cu2cl_real_square cu2cl_soft_fabs cu2cl_real_log
// `log(|x| + sqrt(x^2 + offset))`, with the sign of `x`.
cu2cl_real cu2cl_real_area(ulong x, int offset) {
    cu2cl_real root = cu2cl_real_sqrt(cu2cl_real_plus(cu2cl_real_square(x), offset));
    cu2cl_real sum = cu2cl_real_add(cu2cl_real_of(cu2cl_soft_fabs(x)), root);
    return cu2cl_real_negated(cu2cl_real_log(sum), x >> 63);
}

//@ cu2cl_soft_asinh cu2cl_soft_is_below cu2cl_soft_isinf cu2cl_soft_unless_nan cu2cl_real_area
ulong cu2cl_soft_asinh(ulong x) {
    if (cu2cl_soft_is_below(x, -26) || cu2cl_soft_isinf(x)) return x;
    return cu2cl_soft_unless_nan(x, cu2cl_real_area(x, 1));
}

//@ cu2cl_soft_acosh cu2cl_soft_less_equal cu2cl_soft_nan cu2cl_real_rounded cu2cl_real_area
ulong cu2cl_soft_acosh(ulong x) {
    if (!cu2cl_soft_less_equal(CU2CL_ONE, x)) return cu2cl_soft_nan(x, x);
    return x == CU2CL_INFINITY ? x : cu2cl_real_rounded(cu2cl_real_area(x, -1));
}

//@ cu2cl_soft_atanh cu2cl_soft_is_below cu2cl_soft_nan cu2cl_real_of cu2cl_real_rounded cu2cl_real_log
ulong cu2cl_soft_atanh(ulong x) {
    if (cu2cl_soft_is_below(x, -28)) return x;
    if (cu2cl_soft_fabs(x) == CU2CL_ONE) return x | CU2CL_INFINITY;
    if (cu2cl_soft_fabs(x) > CU2CL_ONE) return cu2cl_soft_nan(x, x);
    cu2cl_real a = cu2cl_real_of(x);
    cu2cl_real ratio = cu2cl_real_divide(cu2cl_real_plus(a, 1), cu2cl_real_plus(a, -1));
    return cu2cl_real_rounded(cu2cl_real_scaled(cu2cl_real_log(ratio), -1));
}

//@ cu2cl_real_error cu2cl_soft_fabs cu2cl_real_square cu2cl_real_exp cu2cl_real_rsqrt CU2CL_PI cu2cl_real_divide
// `erf(|x|)` or `erfc(|x|)`. Each has its own expansion, whose value is kept as a fraction.
cu2cl_real cu2cl_real_error(ulong x, bool is_complement) {
    bool is_far = cu2cl_soft_fabs(x) >= 0x3ff8000000000000UL;  // 1.5
    cu2cl_real size = cu2cl_real_of(cu2cl_soft_fabs(x)), square = cu2cl_real_square(x);
    cu2cl_real above = cu2cl_real_of(CU2CL_ONE), below = above;
    if (is_far) {
        // 1 / (x + (1/2) / (x + (2/2) / (x + …
        for (int n = 120; n > 0; n--) {
            cu2cl_real part = cu2cl_real_multiply(cu2cl_real_of_long(n, -1), above);
            above = below;
            below = cu2cl_real_add(cu2cl_real_multiply(size, below), part);
        }
    } else {
        // 2x (1 + 2x^2 / 3 (1 + 2x^2 / 5 (1 + …
        for (int n = 61; n > 1; n -= 2) {
            below = cu2cl_real_multiply(cu2cl_real_of_long(n, 0), below);
            above = cu2cl_real_add(below, cu2cl_real_scaled(cu2cl_real_multiply(square, above), 1));
        }
        above = cu2cl_real_scaled(cu2cl_real_multiply(size, above), 1);
    }
    cu2cl_real bell = cu2cl_real_multiply(cu2cl_real_exp(cu2cl_real_negated(square, true)),
                                          cu2cl_real_rsqrt(CU2CL_PI));
    cu2cl_real value = cu2cl_real_multiply(bell, cu2cl_real_divide(above, below));
    return is_far == is_complement ? value : cu2cl_real_plus(cu2cl_real_negated(value, true), 1);
}

//@ cu2cl_soft_erf cu2cl_soft_unless_nan cu2cl_real_error
ulong cu2cl_soft_erf(ulong x) {
    return cu2cl_soft_unless_nan(x, cu2cl_real_negated(cu2cl_real_error(x, false), x >> 63));
}

//@ cu2cl_soft_erfc cu2cl_real_error cu2cl_soft_unless_nan
ulong cu2cl_soft_erfc(ulong x) {
    bool is_negative = x >> 63;
    cu2cl_real part = cu2cl_real_error(x, !is_negative);
    return cu2cl_soft_unless_nan(x, cu2cl_real_plus(part, is_negative));
}

//@ cu2cl_soft_tgamma cu2cl_soft_is_zero cu2cl_soft_trunc cu2cl_soft_nan cu2cl_real_log cu2cl_real_sqrt cu2cl_real_exp cu2cl_real_rounded cu2cl_real_sine_of_half_turns
// By Stirling's series from 32 on, and by reflection below zero.
ulong cu2cl_soft_tgamma(ulong x) {
    if (cu2cl_soft_is_zero(x)) return x | CU2CL_INFINITY;
    bool is_negative = x >> 63;
    if (cu2cl_soft_isnan(x) || (is_negative && cu2cl_soft_trunc(x) == x))
        return cu2cl_soft_nan(x, x);
    cu2cl_real z = cu2cl_real_plus(cu2cl_real_of(cu2cl_soft_fabs(x)), is_negative);
    cu2cl_real skipped = cu2cl_real_of(CU2CL_ONE), sum = cu2cl_real_of(0);
    for (; z.exponent < 5; z = cu2cl_real_plus(z, 1)) skipped = cu2cl_real_multiply(skipped, z);

    // 1/12, -1/360, 1/1260, -1/1680, 1/1188 and -691/360360, over a common denominator.
    const int terms[] = {180180, -6006, 1716, -1287, 1820, -4146};
    cu2cl_real inverse = cu2cl_real_divide(cu2cl_real_of(CU2CL_ONE), z);
    cu2cl_real step = cu2cl_real_multiply(inverse, inverse);
    for (int n = 5; n >= 0; n--) sum = cu2cl_real_plus(cu2cl_real_multiply(sum, step), terms[n]);
    sum = cu2cl_real_divide(cu2cl_real_multiply(sum, inverse), cu2cl_real_of_long(2162160, 0));

    cu2cl_real power = cu2cl_real_multiply(z, cu2cl_real_plus(cu2cl_real_log(z), -1));
    cu2cl_real root = cu2cl_real_sqrt(cu2cl_real_multiply(cu2cl_real_scaled(CU2CL_PI, 1), inverse));
    cu2cl_real whole = cu2cl_real_multiply(root, cu2cl_real_exp(cu2cl_real_add(power, sum)));
    if (!is_negative) return cu2cl_real_rounded(cu2cl_real_divide(whole, skipped));
    whole = cu2cl_real_multiply(whole, cu2cl_real_sine_of_half_turns(x, 0));
    return cu2cl_real_rounded(cu2cl_real_divide(cu2cl_real_multiply(CU2CL_PI, skipped), whole));
}
