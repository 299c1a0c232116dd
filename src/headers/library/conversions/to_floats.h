// Conversions to `float` and `double` with a rounding mode.

#define CONVERSION(text) [[cu2cl::opencl(#text), cu2cl::pure, cu2cl::flushes]]
#define TO_DOUBLE(mode) CONVERSION(convert_double_##mode) [[cu2cl::fixed_types]]

#define IN_MODE(suffix, mode) \
    CONVERSION(convert_float_##mode) float __int2float_##suffix(int); \
    CONVERSION(convert_float_##mode) float __uint2float_##suffix(unsigned); \
    CONVERSION(convert_float_##mode) float __ll2float_##suffix(long long); \
    CONVERSION(convert_float_##mode) float __ull2float_##suffix(unsigned long long); \
    CONVERSION(convert_float_##mode) float __double2float_##suffix(double); \
    TO_DOUBLE(mode) double __ll2double_##suffix(long long); \
    TO_DOUBLE(mode) double __ull2double_##suffix(unsigned long long);

IN_MODE(rn, rte)
IN_MODE(rz, rtz)
IN_MODE(ru, rtp)
IN_MODE(rd, rtn)

inline double __int2double_rn(int x) { return (double)x; }
inline double __uint2double_rn(unsigned x) { return (double)x; }
