// Arithmetic on the bits of `half`. A device that has none of its own computes in `float`, which
// has more than twice the precision, so rounding a sum or product again is as good as rounding once.

//@ CU2CL_HAS_HALF
// A host defines `CU2CL_EXACT_HALF` if `half` rounds to nearest, has `fma`, and keeps denormals.
#if defined(cl_khr_fp16) && !defined(__NV_CL_C_VERSION) && \
    (defined(__AMDGCN__) || (defined(CU2CL_EXACT_HALF) && !defined(CU2CL_DENORMS_ARE_ZERO)))
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CU2CL_HAS_HALF
#endif

//@ cu2cl_half_bits CU2CL_HAS_HALF
#ifdef CU2CL_HAS_HALF
ushort cu2cl_half_bits(half x) {
    return isnan(x) ? 0x7fff : as_ushort(x);  // CUDA has one NaN.
}
#endif

//@ cu2cl_half2_bits CU2CL_HAS_HALF
#ifdef CU2CL_HAS_HALF
// The same for the results of an operation, whose NaNs are quiet.
uint cu2cl_half2_bits(half2 x) {
    uint bits = as_uint(x);
#if defined(__gfx908__) || defined(__gfx90a__) || defined(__GFX10__) || defined(__GFX11__)
    // This prefers a number to a NaN. Of two NaNs it gives the first, or on some GPUs the second.
    if (!__builtin_constant_p(bits)) {
        __asm__("v_pk_max_f16 %0, %0, %1\n\tv_pk_max_f16 %0, %1, %0" : "+&v"(bits) : "v"(0x7fff7fff));
        return bits;
    }
#endif
    uint nans = as_uint(((short)0x7c00 - as_short2(bits & 0x7fff7fff)) >> (short)15);
    return bitselect(bits, 0x7fff7fffu, nans);
}
#endif

//@ cu2cl_half_to_float CU2CL_HAS_HALF
float cu2cl_half_to_float(ushort bits) {
#ifdef __NV_CL_C_VERSION
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#elif defined(CU2CL_HAS_HALF)
    return as_half(bits);
#else
    uint magnitude = bits & 0x7fff;
    float value = as_float((magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000 : 0x70000000));
    if (magnitude < 0x400) value = magnitude * 0x1p-24f;
    return bits >> 15 ? -value : value;
#endif
}

//@ cu2cl_round_to_half CU2CL_HAS_HALF
#ifdef CU2CL_HAS_HALF
half cu2cl_round_to_half(float value) {
#ifdef __AMDGCN__
    // Joined to a product before it, the conversion would turn -0 into +0.
    if (!__builtin_constant_p(value)) __asm__("" : "+v"(value));
#endif
    return value;
}
#endif

//@ cu2cl_float_to_half cu2cl_half_bits cu2cl_round_to_half
ushort cu2cl_float_to_half(float value) {
    ushort bits;
#ifdef __NV_CL_C_VERSION
    __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#elif defined(CU2CL_HAS_HALF)
    bits = cu2cl_half_bits(cu2cl_round_to_half(value));
#else
    uint magnitude = as_uint(fabs(value));
    bits = min((magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13, 0x7c00u);
    // The last place of a float near one half is that of a subnormal half.
    if (magnitude < 0x38800000) bits = as_uint(fabs(value) + 0.5f);
    bits = isnan(value) ? 0x7fff : bits | (as_uint(value) >> 16 & 0x8000);
#endif
    return bits;
}

//@ cu2cl_half_add cu2cl_half_to_float cu2cl_float_to_half
ushort cu2cl_half_add(ushort a, ushort b) {
#ifdef __NV_CL_C_VERSION
    __asm__("add.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
#elif defined(CU2CL_HAS_HALF)
    return cu2cl_half_bits(as_half(a) + as_half(b));
#else
    return cu2cl_float_to_half(cu2cl_half_to_float(a) + cu2cl_half_to_float(b));
#endif
}

//@ cu2cl_half2_add cu2cl_half_add cu2cl_half2_bits
uint cu2cl_half2_add(uint a, uint b) {
#ifdef __NV_CL_C_VERSION
    __asm__("add.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#elif defined(CU2CL_HAS_HALF)
    return cu2cl_half2_bits(as_half2(a) + as_half2(b));
#else
    return upsample(cu2cl_half_add(a >> 16, b >> 16), cu2cl_half_add(a, b));
#endif
}

//@ cu2cl_half_sub cu2cl_half_to_float cu2cl_float_to_half
ushort cu2cl_half_sub(ushort a, ushort b) {
#ifdef __NV_CL_C_VERSION
    __asm__("sub.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
#elif defined(CU2CL_HAS_HALF)
    return cu2cl_half_bits(as_half(a) - as_half(b));
#else
    return cu2cl_float_to_half(cu2cl_half_to_float(a) - cu2cl_half_to_float(b));
#endif
}

//@ cu2cl_half2_sub cu2cl_half_sub cu2cl_half2_bits
uint cu2cl_half2_sub(uint a, uint b) {
#ifdef __NV_CL_C_VERSION
    __asm__("sub.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#elif defined(CU2CL_HAS_HALF)
    return cu2cl_half2_bits(as_half2(a) - as_half2(b));
#else
    return upsample(cu2cl_half_sub(a >> 16, b >> 16), cu2cl_half_sub(a, b));
#endif
}

//@ cu2cl_half_mul cu2cl_half_to_float cu2cl_float_to_half
ushort cu2cl_half_mul(ushort a, ushort b) {
#ifdef __NV_CL_C_VERSION
    __asm__("mul.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
#elif defined(CU2CL_HAS_HALF)
    return cu2cl_half_bits(as_half(a) * as_half(b));
#else
    return cu2cl_float_to_half(cu2cl_half_to_float(a) * cu2cl_half_to_float(b));
#endif
}

//@ cu2cl_half2_mul cu2cl_half_mul cu2cl_half2_bits
uint cu2cl_half2_mul(uint a, uint b) {
#ifdef __NV_CL_C_VERSION
    __asm__("mul.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#elif defined(CU2CL_HAS_HALF)
    return cu2cl_half2_bits(as_half2(a) * as_half2(b));
#else
    return upsample(cu2cl_half_mul(a >> 16, b >> 16), cu2cl_half_mul(a, b));
#endif
}

//@ cu2cl_half_fma cu2cl_half_to_float cu2cl_float_to_half
ushort cu2cl_half_fma(ushort a, ushort b, ushort c) {
#ifdef __NV_CL_C_VERSION
    __asm__("fma.rn.f16 %0, %1, %2, %0;" : "+h"(c) : "h"(a), "h"(b));
    return c;
#elif defined(CU2CL_HAS_HALF)
    return cu2cl_half_bits(fma(as_half(a), as_half(b), as_half(c)));
#else
    // The product is exact. An inexact sum gets an odd last bit, so that it is never a false tie.
    float product = cu2cl_half_to_float(a) * cu2cl_half_to_float(b),
          addend = cu2cl_half_to_float(c);
    float sum = product + addend, part = sum - product;
    float error = (product - (sum - part)) + (addend - part);
    if (error < 0 || error > 0) sum = as_float((as_uint(sum) - ((error < 0) != (sum < 0))) | 1);
    return cu2cl_float_to_half(sum);
#endif
}

//@ cu2cl_half2_fma cu2cl_half_fma cu2cl_half2_bits
uint cu2cl_half2_fma(uint a, uint b, uint c) {
#ifdef __NV_CL_C_VERSION
    __asm__("fma.rn.f16x2 %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b));
    return c;
#elif defined(CU2CL_HAS_HALF)
    return cu2cl_half2_bits(fma(as_half2(a), as_half2(b), as_half2(c)));
#else
    return upsample(cu2cl_half_fma(a >> 16, b >> 16, c >> 16), cu2cl_half_fma(a, b, c));
#endif
}

//@ cu2cl_atomic_add_half_$space CU2CL_PTX_SPACES cu2cl_half_add cu2cl_atomic_cmpxchg_ushort_$space
ushort cu2cl_atomic_add_half_$space(volatile __$space ushort* address, ushort value) {
    ushort old = 0;
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("atom" CU2CL_PTX_$space ".add.noftz.f16 %0, [%1], %2;"
                     : "=h"(old) : "l"((ulong)address), "h"(value) : "memory");
#else
    ushort expected;
    do {
        expected = old;
        old = cu2cl_atomic_cmpxchg_ushort_$space(address, expected, cu2cl_half_add(old, value));
    } while (old != expected);
#endif
    return old;
}

//@ cu2cl_atomic_add_half2_$space CU2CL_PTX_SPACES cu2cl_half2_add
uint cu2cl_atomic_add_half2_$space(volatile __$space uint* address, uint value) {
    uint old = 0;
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("atom" CU2CL_PTX_$space ".add.noftz.f16x2 %0, [%1], %2;"
                     : "=r"(old) : "l"((ulong)address), "r"(value) : "memory");
#else
    uint expected;
    do {
        expected = old;
        old = atomic_cmpxchg(address, expected, cu2cl_half2_add(old, value));
    } while (old != expected);
#endif
    return old;
}
