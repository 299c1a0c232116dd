// Arithmetic that rounds toward zero, upward or downward. OpenCL C only rounds to nearest, so each
// exact result is worked out in integers and then rounded once.

namespace cu2cl {
[[cu2cl::flush, cu2cl::pure]] float flushed(float);
[[cu2cl::flush, cu2cl::pure]] double flushed(double);
}  // namespace cu2cl

#if __CU2CL_NVIDIA__

#define INSTRUCTION(T, text, operands, constraint, ...) \
    T result; \
    asm(text " %0, " operands ";" : "=" constraint(result) : __VA_ARGS__); \
    return result;

#define OPERATIONS(T, suffix, rounding, type, c) \
    inline T add_##suffix(T x, T y) { INSTRUCTION(T, "add" type, "%1, %2", c, c(x), c(y)) } \
    inline T mul_##suffix(T x, T y) { INSTRUCTION(T, "mul" type, "%1, %2", c, c(x), c(y)) } \
    inline T div_##suffix(T x, T y) { INSTRUCTION(T, "div" type, "%1, %2", c, c(x), c(y)) } \
    inline T sqrt_##suffix(T x) { INSTRUCTION(T, "sqrt" type, "%1", c, c(x)) } \
    inline T fma_##suffix(T x, T y, T z) { \
        INSTRUCTION(T, "fma" type, "%1, %2, %3", c, c(x), c(y), c(z)) \
    }

#else

namespace cu2cl {

// Puts a nonzero significand's leading bit at position 62.
inline Unpacked normalized(Unpacked value) {
    int shift = value.significand ? __builtin_clzl(value.significand) - 1 : 0;
    return {value.is_negative, value.exponent - shift, value.significand << shift};
}

inline Unpacked parts(float x) { return normalized(unpack_float(__float_as_uint(x), 8, 23)); }
inline Unpacked parts(double x) {
    return normalized(unpack_float(__double_as_longlong(x), 11, 52));
}

template <class T>
T rounded(Unpacked value, Rounding rounding) {
    if constexpr (sizeof(T) == 4) {
        return __uint_as_float(encode_float(value, 8, 23, rounding));
    } else {
        return __longlong_as_double(encode_float(value, 11, 52, rounding));
    }
}

// The number `(high * 2^64 + low) * 2^(exponent - 64)`.
struct WideUnpacked {
    bool is_negative;
    int exponent;
    unsigned long high, low;
};

inline WideUnpacked with_exponent(WideUnpacked value, int exponent) {
    int shift = exponent - value.exponent;
    for (int left = shift < 128 ? shift : 128; left > 0; left -= 32) {
        int step = left < 32 ? left : 32;
        bool is_inexact = value.low << (64 - step) != 0;
        value.low = value.high << (64 - step) | value.low >> step | is_inexact;
        value.high >>= step;
    }
    value.exponent = exponent;
    return value;
}

inline Unpacked wide_sum(WideUnpacked a, WideUnpacked b) {
    int exponent = a.exponent > b.exponent ? a.exponent : b.exponent;
    a = with_exponent(a, exponent);
    b = with_exponent(b, exponent);
    bool is_a_larger = a.high != b.high ? a.high > b.high : a.low > b.low;
    WideUnpacked sum = is_a_larger ? a : b, smaller = is_a_larger ? b : a;
    if (a.is_negative == b.is_negative) {
        sum.low += smaller.low;
        sum.high += smaller.high + (sum.low < smaller.low);
    } else {
        sum.high -= smaller.high + (sum.low < smaller.low);
        sum.low -= smaller.low;
    }
    if (sum.high == 0) return {sum.is_negative, exponent - 64, sum.low};
    int zeros = __builtin_clzl(sum.high);
    unsigned long top = sum.high << zeros | sum.low >> 1 >> (63 - zeros);
    return {sum.is_negative, exponent - zeros, top | (sum.low << zeros != 0)};
}

template <class T>
T directed_fma(T x, T y, T z, Rounding rounding) {
    if (!isfinite(x) || !isfinite(y) || !isfinite(z)) return fma(x, y, z);
    Unpacked a = parts(x), b = parts(y), c = parts(z);
    WideUnpacked product = {a.is_negative != b.is_negative, a.exponent + b.exponent + 64,
                            __umul64hi(a.significand, b.significand),
                            a.significand * b.significand};
    WideUnpacked addend = {c.is_negative, c.exponent, c.significand, 0};
    // A zero must not push the other term's bits out.
    if (product.high == 0) product.exponent = addend.exponent;
    if (addend.high == 0) addend.exponent = product.exponent;
    Unpacked sum = wide_sum(product, addend);
    if (sum.significand == 0 && product.is_negative != addend.is_negative) {
        sum.is_negative = rounding == downward;
    }
    return rounded<T>(sum, rounding);
}

// The zero that is added leaves the sign of a zero product as it is.
template <class T>
T directed_product(T x, T y, Rounding rounding) {
    return directed_fma<T>(x, y, rounding == downward ? 0.0f : -0.0f, rounding);
}

template <class T>
T directed_quotient(T x, T y, Rounding rounding) {
    if (!isfinite(x) || !isfinite(y) || y == 0) return x / y;
    Unpacked a = parts(x), b = parts(y);
    unsigned long quotient = 0, rest = a.significand;
    const int digits = sizeof(T) == 4 ? 28 : 57;
    for (int i = 0; i < digits; i++) {
        bool fits = rest >= b.significand;
        quotient = quotient << 1 | fits;
        rest = (fits ? rest - b.significand : rest) << 1;
    }
    int exponent = a.exponent - b.exponent - digits + 1;
    return rounded<T>({a.is_negative != b.is_negative, exponent, quotient | (rest != 0)}, rounding);
}

template <class T>
T directed_root(T x, Rounding rounding) {
    if (!isfinite(x) || x <= 0) return sqrt(x);
    Unpacked a = parts(x);
    unsigned long pending = a.significand << (a.exponent & 1), root = 0, rest = 0;
    const int digits = sizeof(T) == 4 ? 28 : 57;
    for (int i = 0; i < digits; i++) {
        rest = rest << 2 | pending >> 62;
        pending <<= 2;
        bool fits = rest > root << 2;
        if (fits) rest -= root << 2 | 1;
        root = root << 1 | fits;
    }
    return rounded<T>({false, (a.exponent >> 1) + 32 - digits, root | (rest != 0)}, rounding);
}

}  // namespace cu2cl

#define OPERATIONS(T, suffix, rounding, type, c) \
    inline T add_##suffix(T x, T y) { return directed_fma<T>(x, 1, y, rounding); } \
    inline T mul_##suffix(T x, T y) { return directed_product(x, y, rounding); } \
    inline T div_##suffix(T x, T y) { return directed_quotient(x, y, rounding); } \
    inline T sqrt_##suffix(T x) { return directed_root(x, rounding); } \
    inline T fma_##suffix(T x, T y, T z) { return directed_fma(x, y, z, rounding); }

#endif

#define FTZ cu2cl::flushed
#define OF_TWO(T, prefix, name) \
    inline T prefix##name(T x, T y) { return FTZ(cu2cl::name(FTZ(x), FTZ(y))); }

#define FOR_TYPE(T, prefix, fused, suffix, rounding, type, constraint) \
    namespace cu2cl { OPERATIONS(T, suffix, rounding, type, constraint) } \
    OF_TWO(T, prefix, add_##suffix) \
    OF_TWO(T, prefix, mul_##suffix) \
    OF_TWO(T, prefix, div_##suffix) \
    inline T prefix##sqrt_##suffix(T x) { return cu2cl::sqrt_##suffix(FTZ(x)); } \
    inline T fused##_##suffix(T x, T y, T z) { \
        return FTZ(cu2cl::fma_##suffix(FTZ(x), FTZ(y), FTZ(z))); \
    } \
    inline T prefix##sub_##suffix(T x, T y) { return prefix##add_##suffix(x, -y); } \
    inline T prefix##rcp_##suffix(T x) { return prefix##div_##suffix(1, x); }

#define DIRECTION(suffix, rounding, ptx) \
    FOR_TYPE(float, __f, __fmaf, suffix, rounding, ptx ".f32", "f") \
    FOR_TYPE(double, __d, __fma, suffix, rounding, ptx ".f64", "d") \
    inline float __fmaf_ieee_##suffix(float x, float y, float z) { \
        return cu2cl::fma_##suffix(x, y, z); \
    }

DIRECTION(rz, cu2cl::toward_zero, ".rz")
DIRECTION(ru, cu2cl::upward, ".rp")
DIRECTION(rd, cu2cl::downward, ".rm")
