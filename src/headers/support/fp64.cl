// Conversions between a float and the bits of a double, for devices that have no doubles.

//@ cu2cl_float_from_double_bits
float cu2cl_float_from_double_bits(ulong bits) {
    int exponent = (int)(bits >> 52) & 0x7FF;
    ulong fraction = bits & 0xFFFFFFFFFFFFFUL;
    float magnitude = exponent == 0x7FF ? (fraction ? NAN : INFINITY)
                                        : ldexp((float)(fraction | 1UL << 52), exponent - 1075);
    return as_float(as_uint(magnitude) | (uint)(bits >> 63) << 31);
}

//@ cu2cl_double_bits_from_float
ulong cu2cl_double_bits_from_float(float x) {
    ulong sign = (ulong)(as_uint(x) >> 31) << 63;
    if (x == 0) return sign;
    int exponent = isfinite(x) ? ilogb(x) : 1024;
    uint fraction = as_uint(isfinite(x) ? ldexp(x, -exponent) : x) & 0x7FFFFF;
    return sign | (ulong)(exponent + 1023) << 52 | (ulong)fraction << 29;
}
