// The bits of one type as another.
#pragma once

#ifdef __CU2CL_HOST__
#define CU2CL_BIT_CAST(To, name, From, opencl_name) \
    inline To name(From from) { \
        To to; \
        __builtin_memcpy(&to, &from, sizeof to); \
        return to; \
    }
#else
#define CU2CL_BIT_CAST(To, name, From, opencl_name) \
    [[cu2cl::opencl(opencl_name), cu2cl::pure, cu2cl::fold]] To name(From);
#endif

CU2CL_BIT_CAST(int, __float_as_int, float, "as_int")
CU2CL_BIT_CAST(unsigned, __float_as_uint, float, "as_uint")
CU2CL_BIT_CAST(float, __int_as_float, int, "as_float")
CU2CL_BIT_CAST(float, __uint_as_float, unsigned, "as_float")
CU2CL_BIT_CAST(long long, __double_as_longlong, double, "as_long")
CU2CL_BIT_CAST(double, __longlong_as_double, long long, "as_double")

inline int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return (int)__double_as_longlong(x); }

inline double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}
