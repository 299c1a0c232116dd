#include <cuda_fp4.h>

#include "check.h"

__device__ unsigned bits(half value) { return __half_as_ushort(value); }
__device__ unsigned bits(nv_bfloat16 value) { return __bfloat16_as_ushort(value); }
__device__ half with_bits(unsigned short value) { return __ushort_as_half(hidden(value)); }

__global__ void check(int* failed) {
    CHECK(bits(__float2half(hidden(65519.0f))) == 0x7bff &&
          bits(__float2half(hidden(65520.0f))) == 0x7c00);
    CHECK(bits(__float2half(hidden(0x1p-25f))) == 0 &&
          bits(__float2half(hidden(-0x3p-25f))) == 0x8002);
    CHECK(bits(__float2half(hidden(NAN))) == 0x7fff &&
          bits(__float2half_rz(hidden(1e9f))) == 0x7bff);
    CHECK(bits(__float2half_rd(hidden(-1e-30f))) == 0x8001 &&
          bits(__float2half_rz(hidden(INFINITY))) == 0x7c00);
    CHECK(bits(__double2half(hidden(1 + 0x1p-11 + 0x1p-40))) == 0x3c01);
    CHECK((float)with_bits(0x8001) == -0x1p-24f && (float)with_bits(0xfc00) == -INFINITY);
    CHECK(bits(__int2half_rn(hidden(2049))) == 0x6800 && bits(__int2half_ru(hidden(2049))) == 0x6801);
    CHECK((int)with_bits(0x7c00) == INT_MAX && (unsigned char)half(300) == 255 &&
          __half2int_rd(half(-0.5f)) == -1);

    // The product is a tie, which the least addend breaks though a sum in `float` would lose it.
    half one = with_bits(0x3c00), nan = with_bits(0x7e00), zero = with_bits(0);
    CHECK(bits(__hfma(with_bits(0x3e00), with_bits(0x3c03), with_bits(0x0001))) == 0x3e05);
    CHECK(bits(one + with_bits(0x1000)) == 0x3c00 && bits(one / half(3)) == 0x3555);
    CHECK(bits(__hmax(zero, -zero)) == 0 && bits(__hmin(zero, -zero)) == 0x8000);
    CHECK(__hmax(nan, one) == one && __hisnan(__hmax_nan(nan, one)) &&
          __hisinf(with_bits(0xfc00)) == -1);
    CHECK(nan != nan && !__hne(nan, one) && __hgtu(nan, one) && bits(__hadd_sat(nan, one)) == 0);
    CHECK(hsqrt(half(9)) == half(3) && bits(hexp(one)) == 0x4170);

    half2 pair = __floats2half2_rn(hidden(1.5f), -2);
    pair = __hfma2(pair, pair, __lowhigh2highlow(pair));
    pair *= __half2half2(half(2));
    CHECK(__low2float(pair) == 0.5f && __high2float(pair) == 11);
    CHECK(__hlt2_mask(pair, make_half2(one, one)) == 0xffff &&
          !__hblt2(pair, make_half2(one, one)));

    CHECK(bits(__float2bfloat16(hidden(1 + 0x1p-8f))) == 0x3f80 &&
          bits(nv_bfloat16(hidden(1 + 0x3p-8f))) == 0x3f82);
    CHECK(bits(nv_bfloat16(hidden((1 << 30) + (1 << 22) + 1))) == 0x4e81);
    CHECK(bits(__hfma(nv_bfloat16(hidden(1.5f)), nv_bfloat16(1 + 0x3p-7f), nv_bfloat16(1e-30f))) ==
          0x3fc5);
    CHECK(
        __bfloat1622float2(__floats2bfloat162_rn(hidden(1.0f), 256) + __float2bfloat162_rn(1)).y ==
        256);

    CHECK(__nv_fp8_e4m3(hidden(1e9f)).__x == 0x7e && __nv_fp8_e5m2(hidden(-1e9f)).__x == 0xfb);
    CHECK(__nv_cvt_float_to_fp8(hidden(465.0f), __NV_NOSAT, __NV_E4M3) == 0x7f);
    CHECK(__nv_cvt_float_to_fp8(hidden(464.0f), __NV_NOSAT, __NV_E4M3) == 0x7e);
    CHECK((float)__nv_fp8_e4m3(hidden(0x1p-9f)) == 0x1p-9f &&
          (float)__nv_fp8_e5m2(half(5.5f)) == 6);
    CHECK(__nv_fp8x2_e4m3(make_float2(hidden(1.0f), -2)).__x == 0xc038);

    CHECK(__nv_fp4x4_e2m1(make_float4(hidden(0.25f), 0.75f, -2.5f, 1e9f)).__x == 0x7c20);
    CHECK(__nv_cvt_float_to_fp4(hidden(5.9f), __NV_E2M1, cudaRoundZero) == 6);
    CHECK((float)__nv_fp4_e2m1(hidden(-0.4f)) == -0.5f && (float)__nv_fp4_e2m1(hidden(5.1f)) == 6);
}
