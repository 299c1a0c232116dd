// Conversions with a rounding mode.

#define CU2CL_INTEGER_CONVERSIONS(Integer, name, suffix, rounding, whole) \
    inline CU2CL_T CU2CL_NAME(__##name##2, _##suffix)(Integer value) { \
        if constexpr (cu2cl::rounding == cu2cl::to_nearest) { \
            return CU2CL_T(value); \
        } else { \
            unsigned short bits = cu2cl::narrow_integer(value, CU2CL_FORMAT, cu2cl::rounding); \
            return CU2CL_NAME(__ushort_as_, )(bits); \
        } \
    } \
    inline Integer CU2CL_NAME(__, 2##name##_##suffix)(CU2CL_T value) { \
        return cu2cl::saturated<Integer>(whole(value)); \
    }

#define CU2CL_IN_MODE(suffix, rounding, whole) \
    CU2CL_INTEGER_CONVERSIONS(short, short, suffix, rounding, whole) \
    CU2CL_INTEGER_CONVERSIONS(unsigned short, ushort, suffix, rounding, whole) \
    CU2CL_INTEGER_CONVERSIONS(int, int, suffix, rounding, whole) \
    CU2CL_INTEGER_CONVERSIONS(unsigned, uint, suffix, rounding, whole) \
    CU2CL_INTEGER_CONVERSIONS(long long, ll, suffix, rounding, whole) \
    CU2CL_INTEGER_CONVERSIONS(unsigned long long, ull, suffix, rounding, whole)

CU2CL_IN_MODE(rn, to_nearest, rintf)
CU2CL_IN_MODE(rz, toward_zero, truncf)
CU2CL_IN_MODE(ru, upward, ceilf)
CU2CL_IN_MODE(rd, downward, floorf)

inline signed char CU2CL_NAME(__, 2char_rz)(CU2CL_T value) { return (signed char)value; }
inline unsigned char CU2CL_NAME(__, 2uchar_rz)(CU2CL_T value) { return (unsigned char)value; }

#define CU2CL_FROM_FLOAT(suffix, rounding) \
    inline CU2CL_T CU2CL_NAME(__float2, suffix)(float value) { \
        unsigned short bits = cu2cl::narrow_float(value, CU2CL_FORMAT, cu2cl::rounding); \
        return CU2CL_NAME(__ushort_as_, )(bits); \
    }

CU2CL_FROM_FLOAT(_rz, toward_zero)
CU2CL_FROM_FLOAT(_ru, upward)
CU2CL_FROM_FLOAT(_rd, downward)
