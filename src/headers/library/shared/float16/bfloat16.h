// The 16-bit format that is the upper half of a `float`.
#pragma cu2cl provides nv_bfloat16 nv_bfloat162 __*bfloat16* make_bfloat162
#pragma cu2cl needs cuda_bf16
#pragma cu2cl after shared/float16/bits.h shared/vectors/float.h
#include "as_bfloat16.inc"

namespace cu2cl {

inline float bfloat16_to_float(unsigned short bits) {
    return __uint_as_float((unsigned)bits << 16);
}

#if __CU2CL_NVIDIA__ && __CUDA_ARCH__ >= 800

inline unsigned short float_to_bfloat16(float x) {
    unsigned short bits;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}

// These devices have only the fused operation.
#define OPERATIONS(name, Bits, type, c, one, negative_zero) \
    inline Bits name##_fma(Bits x, Bits y, Bits z) { \
        asm("fma.rn." type " %0, %0, %1, %2;" : "+" c(x) : c(y), c(z)); \
        return x; \
    } \
    inline Bits name##_add(Bits x, Bits y) { return name##_fma(x, one, y); } \
    inline Bits name##_mul(Bits x, Bits y) { return name##_fma(x, y, negative_zero); }

OPERATIONS(bfloat16, unsigned short, "bf16", "h", 0x3f80, 0x8000)
OPERATIONS(bfloat162, unsigned, "bf16x2", "r", 0x3f803f80, 0x80008000)

#else

inline unsigned short float_to_bfloat16(float x) {
    unsigned bits = __float_as_uint(x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#include "through_float.inc"

#endif

}  // namespace cu2cl

#include "types.inc"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
