// Comparisons, least and greatest values, and arithmetic that clamps. A comparison whose name ends
// in `u` also holds for NaN.

inline int __hisinf(CU2CL_T a) {
    return (a.__x & 0x7fff) != CU2CL_INFINITY ? 0 : a.__x >> 15 ? -1 : 1;
}

inline CU2CL_T2 __hisnan2(CU2CL_T2 a) {
    return CU2CL_NAME(__floats2, 2_rn)(__hisnan(a.x), __hisnan(a.y));
}

#define CU2CL_TEST(name, test) \
    inline bool __h##name(CU2CL_T a, CU2CL_T b) { \
        float x = a, y = b; \
        return test; \
    } \
    inline CU2CL_T2 __h##name##2(CU2CL_T2 a, CU2CL_T2 b) { \
        return CU2CL_NAME(__floats2, 2_rn)(__h##name(a.x, b.x), __h##name(a.y, b.y)); \
    } \
    inline unsigned __h##name##2_mask(CU2CL_T2 a, CU2CL_T2 b) { \
        return (__h##name(a.x, b.x) ? 0xffff : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0); \
    } \
    inline bool __hb##name##2(CU2CL_T2 a, CU2CL_T2 b) { \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y); \
    }

CU2CL_TEST(eq, x == y)
CU2CL_TEST(ne, x < y || x > y)
CU2CL_TEST(lt, x < y)
CU2CL_TEST(le, x <= y)
CU2CL_TEST(gt, x > y)
CU2CL_TEST(ge, x >= y)
CU2CL_TEST(equ, !(x < y || x > y))
CU2CL_TEST(neu, x != y)
CU2CL_TEST(ltu, !(x >= y))
CU2CL_TEST(leu, !(x > y))
CU2CL_TEST(gtu, !(x <= y))
CU2CL_TEST(geu, !(x < y))

namespace cu2cl {

// Equal values differ only if they are zeros, of which the negative one is less.
inline unsigned short extreme(CU2CL_T a, CU2CL_T b, bool is_greatest, bool keeps_nan) {
    float x = a, y = b;
    if (x == y) return is_greatest ? a.__x & b.__x : a.__x | b.__x;
    if (x < y || x > y) return (x > y) == is_greatest ? a.__x : b.__x;
    return keeps_nan || (x != x && y != y) ? 0x7fff : x != x ? b.__x : a.__x;
}

}  // namespace cu2cl

#define CU2CL_EXTREME(name, nan, is_greatest, keeps_nan) \
    inline CU2CL_T __h##name##nan(CU2CL_T a, CU2CL_T b) { \
        CU2CL_IN_HARDWARE(CU2CL_NAME(__ushort_as_, )( \
            cu2cl::CU2CL_NAME(pairs_, _##name##nan)(a.__x, b.__x))) \
        return CU2CL_NAME(__ushort_as_, )(cu2cl::extreme(a, b, is_greatest, keeps_nan)); \
    } \
    inline CU2CL_T2 __h##name##2##nan(CU2CL_T2 a, CU2CL_T2 b) { \
        CU2CL_IN_HARDWARE(cu2cl::CU2CL_NAME(bits_as_, 2)( \
            cu2cl::CU2CL_NAME(pairs_, _##name##nan)(cu2cl::pair_bits(a), cu2cl::pair_bits(b)))) \
        return CU2CL_NAME(make_, 2)(__h##name##nan(a.x, b.x), __h##name##nan(a.y, b.y)); \
    }

CU2CL_EXTREME(min, , false, false)
CU2CL_EXTREME(max, , true, false)
CU2CL_EXTREME(min, _nan, false, true)
CU2CL_EXTREME(max, _nan, true, true)

namespace cu2cl {

inline CU2CL_T clamp_to_unit(CU2CL_T a) {
    float x = a;
    return CU2CL_NAME(__float2, )(x > 1 ? 1 : x > 0 ? x : 0);
}

inline CU2CL_T2 clamp_to_unit(CU2CL_T2 a) {
    return CU2CL_NAME(make_, 2)(clamp_to_unit(a.x), clamp_to_unit(a.y));
}

}  // namespace cu2cl

// The `_rn` forms are never fused: adding to a fused product takes a further rounding.
#define CU2CL_VARIANTS(T, n, one, zero) \
    inline T __hadd##n##_rn(T a, T b) { return __hfma##n(a, one, b); } \
    inline T __hsub##n##_rn(T a, T b) { return __hfma##n(a, one, __hneg##n(b)); } \
    inline T __hmul##n##_rn(T a, T b) { return __hfma##n(a, b, __hneg##n(zero)); } \
    inline T __hadd##n##_sat(T a, T b) { return cu2cl::clamp_to_unit(__hadd##n(a, b)); } \
    inline T __hsub##n##_sat(T a, T b) { return cu2cl::clamp_to_unit(__hsub##n(a, b)); } \
    inline T __hmul##n##_sat(T a, T b) { return cu2cl::clamp_to_unit(__hmul##n(a, b)); } \
    inline T __hfma##n##_sat(T a, T b, T c) { return cu2cl::clamp_to_unit(__hfma##n(a, b, c)); } \
    inline T __hfma##n##_relu(T a, T b, T c) { return __hmax##n##_nan(__hfma##n(a, b, c), zero); }

CU2CL_VARIANTS(CU2CL_T, , CU2CL_T(1.0f), CU2CL_T(0.0f))
CU2CL_VARIANTS(CU2CL_T2, 2, CU2CL_SPLAT(1.0f), CU2CL_SPLAT(0.0f))

// `a * b + c` for complex numbers.
inline CU2CL_T2 __hcmadd(CU2CL_T2 a, CU2CL_T2 b, CU2CL_T2 c) {
    CU2CL_T real = __hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x));
    return CU2CL_NAME(make_, 2)(real, __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));
}
