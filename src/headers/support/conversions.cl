// Conversions to integers as CUDA makes them: they clamp, and NaN gives only the highest bit.

//@ CU2CL_UNLESS_NAN
#ifdef __NV_CL_C_VERSION
#define CU2CL_UNLESS_NAN(x, converted, for_nan) (converted)
#else
#define CU2CL_UNLESS_NAN(x, converted, for_nan) (isnan(x) ? (for_nan) : (converted))
#endif

//@ cu2cl_float_to_long CU2CL_UNLESS_NAN
long cu2cl_float_to_long(float x) {
    return CU2CL_UNLESS_NAN(x, convert_long_sat(x), LONG_MIN);
}

//@ cu2cl_float_to_ulong CU2CL_UNLESS_NAN
ulong cu2cl_float_to_ulong(float x) {
    return CU2CL_UNLESS_NAN(x, convert_ulong_sat(x), 1ul << 63);
}

//@ cu2cl_double_to_int CU2CL_UNLESS_NAN +doubles
int cu2cl_double_to_int(double x) {
    return CU2CL_UNLESS_NAN(x, convert_int_sat(x), INT_MIN);
}

//@ cu2cl_double_to_uint CU2CL_UNLESS_NAN +doubles
uint cu2cl_double_to_uint(double x) {
    return CU2CL_UNLESS_NAN(x, convert_uint_sat(x), 1u << 31);
}

//@ cu2cl_double_to_long CU2CL_UNLESS_NAN +doubles
long cu2cl_double_to_long(double x) {
    return CU2CL_UNLESS_NAN(x, convert_long_sat(x), LONG_MIN);
}

//@ cu2cl_double_to_ulong CU2CL_UNLESS_NAN +doubles
ulong cu2cl_double_to_ulong(double x) {
    return CU2CL_UNLESS_NAN(x, convert_ulong_sat(x), 1ul << 63);
}
