#include <math_constants.h>

#include "check.h"

using namespace std;

static_assert(is_same<decltype(sqrt(1)), double>::value &&
              is_same<decltype(sqrt(1.f)), float>::value);
static_assert(is_same<decltype(pow(1.f, 2)), double>::value &&
              is_same<decltype(abs(1.f)), float>::value);
static_assert(is_same<decltype(::max(1.f, 2.)), double>::value &&
              is_same<decltype(isnan(1)), bool>::value);
static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(short4) == 8);
static_assert(sizeof(double4) == 32 && alignof(double4) == 16 && alignof(long4_32a) == 32);

__global__ void check(int* failed) {
    float nan = hidden(NAN), infinity = hidden(CUDART_INF_F), half = hidden(0.5f);
    CHECK(isnan(nan) && isinf(-infinity) && !isfinite(infinity) && signbit(-(half - half)));
    CHECK(fpclassify(hidden(1e-310)) == FP_SUBNORMAL && fpclassify(half) == FP_NORMAL);
    CHECK(min(nan, half) == half && fmaxf(half, nan) == half && isunordered(nan, half));
    CHECK(__saturatef(nan) == 0 && __saturatef(infinity) == 1 && __saturatef(-half) == 0);
    CHECK(roundf(-half) == -1 && rintf(half) == 0 && lroundf(half + 2) == 3 &&
          lrintf(half + 2) == 2);
    CHECK(llroundf(infinity) == LLONG_MAX && ilogbf(half - half) == INT_MIN &&
          ilogbf(nan) == INT_MIN);
    CHECK(scalblnf(half, 1l << 40) == infinity && ldexp(3, hidden(2)) == 12);
    CHECK(near(norm3df(hidden(3e30f), 4e30f, 12e30f), 13e30f, 1e-6f) &&
          norm3df(nan, infinity, 0) == infinity);
    CHECK(near(rnorm4d(hidden(1e-300), 1e-300, 1e-300, 1e-300), 5e299, 1e-15));
    CHECK(near(rhypotf(hidden(3e30f), 4e30f), 2e-31f, 1e-6f) && rcbrt(hidden(-8.0)) == -0.5);
    CHECK(__frsqrt_rn(hidden(2.0f)) == 0.70710677f && __frsqrt_rn(infinity) == 0);

    // The exact product is 1 + 2^-12 + 2^-26, whose last term a fused operation would keep.
    float x = hidden(1 + 0x1p-13f), minus_one = hidden(-1.0f);
    CHECK(__fmul_rn(x, x) + minus_one == 0x1p-12f && __fadd_rn(x * x, minus_one) == 0x1p-12f);
    CHECK(__fmaf_rn(x, x, minus_one) == 0x1p-12f + 0x1p-26f);

    CHECK(__float2int_rn(half + 2) == 2 && __float2int_ru(half) == 1 &&
          __float2int_rd(-half) == -1);
    CHECK(__float2int_rz(hidden(0x1p31f)) == INT_MAX && __float2int_rn(-infinity) == INT_MIN);
    CHECK(__float2uint_rd(-half) == 0 && __float2uint_rz(hidden(0x1p32f)) == UINT_MAX);
    CHECK(__float2ll_rz(hidden(0x1p63f)) == LLONG_MAX &&
          __double2ull_rn(hidden(0x1p64)) == ULLONG_MAX);
    CHECK(__double2int_rn(nan) == INT_MIN && __float2ll_rn(nan) == LLONG_MIN);
    CHECK(__int2float_rz(hidden(INT_MAX)) == 0x1.fffffep30f &&
          __int2float_ru(hidden(INT_MAX)) == 0x1p31f);
    CHECK(__int2float_rd(hidden(-16777217)) == -16777218.0f &&
          __int2float_rn(hidden(16777217)) == 16777216.0f);
    CHECK(__uint2float_rd(hidden(UINT_MAX)) == 0x1.fffffep31f);
    CHECK(__ull2float_rz(hidden(ULLONG_MAX)) == 0x1.fffffep63f);
    CHECK(__ll2double_rd(hidden(LLONG_MAX)) == 0x1.fffffffffffffp62);
    CHECK(__double2float_rz(hidden(1e300)) == 0x1.fffffep127f &&
          __double2float_ru(hidden(1e-300)) == 0x1p-149f);
    CHECK(__double2hiint(hidden(-2.0)) == (int)0xc0000000 &&
          __hiloint2double(0x3ff00000, hidden(-1)) > 1);
}
