// Arithmetic on bits for a processor that has none in 16 bits. A `float` has more than twice their
// precision, so rounding its result again is as good as rounding once. On a device this text
// serves only `bfloat16`, whose one instruction adds by a factor of 1 and multiplies by adding -0.

inline unsigned short CU2CL_NAME(, _add)(unsigned short a, unsigned short b) {
    CU2CL_IN_HARDWARE(pairs_bfloat16_fma(a, 0x3f803f80, b))
    float x = CU2CL_NAME(, _to_float)(a), y = CU2CL_NAME(, _to_float)(b);
    return CU2CL_NAME(float_to_, )(unflushed_fma(x, 1, y));
}

inline unsigned short CU2CL_NAME(, _mul)(unsigned short a, unsigned short b) {
    CU2CL_IN_HARDWARE(pairs_bfloat16_fma(a, b, 0x80008000))
    float x = CU2CL_NAME(, _to_float)(a), y = CU2CL_NAME(, _to_float)(b);
    return CU2CL_NAME(float_to_, )(unflushed_fma(x, y, -0.0f));
}

inline unsigned short CU2CL_NAME(, _fma)(unsigned short a, unsigned short b, unsigned short c) {
    CU2CL_IN_HARDWARE(pairs_bfloat16_fma(a, b, c))
    float x = CU2CL_NAME(, _to_float)(a), y = CU2CL_NAME(, _to_float)(b);
    return CU2CL_NAME(float_to_, )(fma_to_odd(x, y, CU2CL_NAME(, _to_float)(c)));
}

inline unsigned CU2CL_NAME(, 2_add)(unsigned a, unsigned b) {
    CU2CL_IN_HARDWARE(pairs_bfloat16_fma(a, 0x3f803f80, b))
    return join_halves(CU2CL_NAME(, _add)(a, b), CU2CL_NAME(, _add)(a >> 16, b >> 16));
}

inline unsigned CU2CL_NAME(, 2_mul)(unsigned a, unsigned b) {
    CU2CL_IN_HARDWARE(pairs_bfloat16_fma(a, b, 0x80008000))
    return join_halves(CU2CL_NAME(, _mul)(a, b), CU2CL_NAME(, _mul)(a >> 16, b >> 16));
}

inline unsigned CU2CL_NAME(, 2_fma)(unsigned a, unsigned b, unsigned c) {
    CU2CL_IN_HARDWARE(pairs_bfloat16_fma(a, b, c))
    return join_halves(CU2CL_NAME(, _fma)(a, b, c), CU2CL_NAME(, _fma)(a >> 16, b >> 16, c >> 16));
}

inline unsigned short CU2CL_NAME(, _sub)(unsigned short a, unsigned short b) {
    return CU2CL_NAME(, _add)(a, b ^ 0x8000);
}

inline unsigned CU2CL_NAME(, 2_sub)(unsigned a, unsigned b) {
    return CU2CL_NAME(, 2_add)(a, b ^ 0x80008000);
}
