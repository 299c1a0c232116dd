// The 16-bit format that is the upper half of a `float`.
#pragma cu2cl needs cuda_bf16
#include "as_bfloat16.inc"

namespace cu2cl {

inline float bfloat16_to_float(unsigned short bits) {
    return __uint_as_float((unsigned)bits << 16);
}

inline unsigned short float_to_bfloat16(float x) {
    CU2CL_IN_HARDWARE(pairs_bfloat16_round(x, 0))
    unsigned bits = __float_as_uint(x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#include "through_float.inc"

}  // namespace cu2cl

#include "types.inc"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
