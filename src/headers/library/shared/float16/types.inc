// A 16-bit type and its pair: conversions from and to `float`, and the four operations.

struct [[cu2cl::complete]] CU2CL_RAW { unsigned short x; };
struct [[cu2cl::complete]] alignas(4) CU2CL_RAW2 { unsigned short x, y; };

#define CU2CL_WITH_INTEGER(Integer) \
    CU2CL_T(Integer value) : __x(cu2cl::CU2CL_NAME(integer_to_, )(value)) {} \
    explicit operator Integer() const { return cu2cl::saturated<Integer>(*this); }

namespace cu2cl {

template <class Integer>
unsigned short CU2CL_NAME(integer_to_, )(Integer value) {
    // A `float` holds small integers exactly.
    if ((value < 0 ? ~value : value) < 1 << 24) return CU2CL_NAME(float_to_, )((float)value);
    return narrow_integer(value, CU2CL_FORMAT, to_nearest);
}

}  // namespace cu2cl

struct [[cu2cl::complete]] CU2CL_T {
    unsigned short __x;

    CU2CL_T() = default;
    constexpr CU2CL_T(CU2CL_RAW raw) : __x(raw.x) {}
    CU2CL_T(float value) : __x(cu2cl::CU2CL_NAME(float_to_, )(value)) {}
    CU2CL_T(double value) : __x(cu2cl::narrow_double(value, CU2CL_FORMAT)) {}

    operator CU2CL_RAW() const { return {__x}; }
    operator float() const { return cu2cl::CU2CL_NAME(, _to_float)(__x); }

    CU2CL_WITH_INTEGER(short)
    CU2CL_WITH_INTEGER(unsigned short)
    CU2CL_WITH_INTEGER(int)
    CU2CL_WITH_INTEGER(unsigned)
    CU2CL_WITH_INTEGER(long)
    CU2CL_WITH_INTEGER(unsigned long)
    CU2CL_WITH_INTEGER(long long)
    CU2CL_WITH_INTEGER(unsigned long long)
    explicit operator char() const { return cu2cl::saturated<char>(*this); }
    explicit operator signed char() const { return cu2cl::saturated<signed char>(*this); }
    explicit operator unsigned char() const { return cu2cl::saturated<unsigned char>(*this); }
};

inline CU2CL_T CU2CL_NAME(__ushort_as_, )(unsigned short bits) {
    CU2CL_T value;
    value.__x = bits;
    return value;
}

inline CU2CL_T CU2CL_NAME(__short_as_, )(short bits) { return CU2CL_NAME(__ushort_as_, )(bits); }
inline unsigned short CU2CL_NAME(__, _as_ushort)(CU2CL_T value) { return value.__x; }
inline short CU2CL_NAME(__, _as_short)(CU2CL_T value) { return (short)value.__x; }

// CUDA's pairs are not trivially copyable, though copying one does nothing more.
#ifdef __CU2CL_HOST__
struct alignas(4) CU2CL_T2 {
    CU2CL_T2(const CU2CL_T2&) = default;
    CU2CL_T2& operator=(const CU2CL_T2& other) { return x = other.x, y = other.y, *this; }
#else
struct [[cu2cl::complete, cu2cl::nontrivial]] alignas(4) CU2CL_T2 {
#endif
    CU2CL_T x, y;

    CU2CL_T2() = default;
    constexpr CU2CL_T2(CU2CL_T x, CU2CL_T y) : x(x), y(y) {}
    CU2CL_T2(CU2CL_RAW2 raw) : x(CU2CL_RAW{raw.x}), y(CU2CL_RAW{raw.y}) {}
    operator CU2CL_RAW2() const { return {x.__x, y.__x}; }
};

namespace cu2cl {

// Touching a pair as one word lets a driver's compiler keep it in one register.
inline unsigned pair_bits(CU2CL_T2 pair) {
    unsigned bits = *(Word*)&pair;
    return bits;
}

inline CU2CL_T2 CU2CL_NAME(bits_as_, 2)(unsigned bits) {
    CU2CL_T2 pair;
    *(Word*)&pair = bits;
    return pair;
}

}  // namespace cu2cl

inline float CU2CL_NAME(__, 2float)(CU2CL_T value) {
    return cu2cl::CU2CL_NAME(, _to_float)(value.__x);
}
inline CU2CL_T CU2CL_NAME(__double2, )(double value) { return CU2CL_T(value); }

inline CU2CL_T CU2CL_NAME(__float2, )(float value) {
    CU2CL_T rounded;
    rounded.__x = cu2cl::CU2CL_NAME(float_to_, )(value);
    return rounded;
}

inline CU2CL_T CU2CL_NAME(__float2, _rn)(float value) { return CU2CL_NAME(__float2, )(value); }

inline CU2CL_T2 CU2CL_NAME(make_, 2)(CU2CL_T x, CU2CL_T y) {
    CU2CL_T2 pair;
    pair.x = x;
    pair.y = y;
    return pair;
}

#define CU2CL_PAIR CU2CL_NAME(make_, 2)

inline CU2CL_T2 CU2CL_NAME(__halves2, 2)(CU2CL_T x, CU2CL_T y) { return CU2CL_PAIR(x, y); }
inline CU2CL_T2 CU2CL_SPLAT(CU2CL_T value) { return CU2CL_PAIR(value, value); }
inline CU2CL_T2 CU2CL_NAME(__low2, 2)(CU2CL_T2 pair) { return CU2CL_SPLAT(pair.x); }
inline CU2CL_T2 CU2CL_NAME(__high2, 2)(CU2CL_T2 pair) { return CU2CL_SPLAT(pair.y); }
inline CU2CL_T2 CU2CL_NAME(__lows2, 2)(CU2CL_T2 a, CU2CL_T2 b) { return CU2CL_PAIR(a.x, b.x); }
inline CU2CL_T2 CU2CL_NAME(__highs2, 2)(CU2CL_T2 a, CU2CL_T2 b) { return CU2CL_PAIR(a.y, b.y); }
inline CU2CL_T2 __lowhigh2highlow(CU2CL_T2 pair) { return CU2CL_PAIR(pair.y, pair.x); }
inline CU2CL_T CU2CL_NAME(__low2, )(CU2CL_T2 pair) { return pair.x; }
inline CU2CL_T CU2CL_NAME(__high2, )(CU2CL_T2 pair) { return pair.y; }
inline float __low2float(CU2CL_T2 pair) { return CU2CL_NAME(__, 2float)(pair.x); }
inline float __high2float(CU2CL_T2 pair) { return CU2CL_NAME(__, 2float)(pair.y); }

inline float2 CU2CL_NAME(__, 22float2)(CU2CL_T2 pair) {
    return make_float2(__low2float(pair), __high2float(pair));
}

inline CU2CL_T2 CU2CL_NAME(__floats2, 2_rn)(float x, float y) {
    CU2CL_IN_HARDWARE(cu2cl::CU2CL_NAME(bits_as_, 2)(cu2cl::CU2CL_NAME(pairs_, _round)(x, y)))
    return CU2CL_PAIR(CU2CL_NAME(__float2, )(x), CU2CL_NAME(__float2, )(y));
}

inline CU2CL_T2 CU2CL_NAME(__float22, 2_rn)(float2 pair) {
    return CU2CL_NAME(__floats2, 2_rn)(pair.x, pair.y);
}

inline CU2CL_T2 CU2CL_NAME(__float2, 2_rn)(float value) {
    return CU2CL_SPLAT(CU2CL_NAME(__float2, )(value));
}

// Each keeps its name in the output, as its body is more than one `return`.
#define CU2CL_OPERATION(name, operation, parameters, ...) \
    inline CU2CL_T name parameters { \
        unsigned short bits = cu2cl::CU2CL_NAME(, _##operation)(__VA_ARGS__); \
        return CU2CL_NAME(__ushort_as_, )(bits); \
    }

#define CU2CL_PAIR_OPERATION(name, operation, parameters, ...) \
    inline CU2CL_T2 name parameters { \
        using cu2cl::pair_bits; \
        unsigned bits = cu2cl::CU2CL_NAME(, 2_##operation)(__VA_ARGS__); \
        return cu2cl::CU2CL_NAME(bits_as_, 2)(bits); \
    }

CU2CL_OPERATION(__hadd, add, (CU2CL_T a, CU2CL_T b), a.__x, b.__x)
CU2CL_OPERATION(__hsub, sub, (CU2CL_T a, CU2CL_T b), a.__x, b.__x)
CU2CL_OPERATION(__hmul, mul, (CU2CL_T a, CU2CL_T b), a.__x, b.__x)
CU2CL_OPERATION(__hfma, fma, (CU2CL_T a, CU2CL_T b, CU2CL_T c), a.__x, b.__x, c.__x)
CU2CL_PAIR_OPERATION(__hadd2, add, (CU2CL_T2 a, CU2CL_T2 b), pair_bits(a), pair_bits(b))
CU2CL_PAIR_OPERATION(__hsub2, sub, (CU2CL_T2 a, CU2CL_T2 b), pair_bits(a), pair_bits(b))
CU2CL_PAIR_OPERATION(__hmul2, mul, (CU2CL_T2 a, CU2CL_T2 b), pair_bits(a), pair_bits(b))
CU2CL_PAIR_OPERATION(__hfma2, fma, (CU2CL_T2 a, CU2CL_T2 b, CU2CL_T2 c), pair_bits(a), pair_bits(b),
                     pair_bits(c))

inline CU2CL_T __hdiv(CU2CL_T a, CU2CL_T b) {
    float quotient = (float)a / (float)b;
    return CU2CL_NAME(__float2, )(quotient);
}

inline bool __hisnan(CU2CL_T a) { return (a.__x & 0x7fff) > CU2CL_INFINITY; }

inline CU2CL_T __hneg(CU2CL_T a) {
    return CU2CL_NAME(__ushort_as_, )(__hisnan(a) ? 0x7fff : a.__x ^ 0x8000);
}

inline CU2CL_T __habs(CU2CL_T a) {
    return CU2CL_NAME(__ushort_as_, )(__hisnan(a) ? 0x7fff : a.__x & 0x7fff);
}

inline CU2CL_T2 __h2div(CU2CL_T2 a, CU2CL_T2 b) {
    return CU2CL_PAIR(__hdiv(a.x, b.x), __hdiv(a.y, b.y));
}
inline CU2CL_T2 __hneg2(CU2CL_T2 a) { return CU2CL_PAIR(__hneg(a.x), __hneg(a.y)); }
inline CU2CL_T2 __habs2(CU2CL_T2 a) { return CU2CL_PAIR(__habs(a.x), __habs(a.y)); }
