#include "check.h"

__global__ void check(int* failed) {
    unsigned zero = hidden(0u), ones = hidden(~0u), top = hidden(0x80000000u);
    CHECK(__popc(ones) == 32 && __popcll(~0ull ^ top) == 63);
    CHECK(__clz(zero) == 32 && __clz(ones) == 0 && __clzll(top) == 32 && __clzll(zero) == 64);
    CHECK(__ffs(zero) == 0 && __ffs(top) == 32 && __ffsll((long long)top << 8) == 40);
    CHECK(__brev(hidden(0x12345678u)) == 0x1e6a2c48 && __brevll(zero + 3) == 0xc000000000000000);
    CHECK(__fns(hidden(0xaaaaaaaau), 3, 2) == 5 && __fns(0xaaaaaaaa, 2, -1) == 1);
    CHECK(__fns(hidden(0xaaaaaaaau), 2, 0) == ~0u && __fns(0xaaaaaaaa, 2, -2) == ~0u);
    CHECK(__builtin_ctz(top) == 31 && __builtin_bswap32(zero + 0x11223344) == 0x44332211);

    CHECK(__mul24(hidden(0x7f800000), 2) == -0x1000000 && __umul24(ones, 2) == 0x1fffffe);
    CHECK(__mulhi(top, 2) == -1 && __umulhi(ones, ones) == 0xfffffffe);
    CHECK(__mul64hi(hidden(-1ll), 5) == -1 && __umul64hi(~0ull, zero + 5) == 4);
    CHECK(__hadd((int)ones, 0) == -1 && __rhadd(0x7fffffff, hidden(0x7ffffffe)) == 0x7fffffff);
    CHECK(__sad((int)top, 0x7fffffff, 1) == 0 && __usad(zero, ones, 0) == ones);

    CHECK(__byte_perm(0x33221100, 0x77665544, hidden(0xffff9c07u)) == 0x11440077);
    CHECK(__funnelshift_l(top, 1, zero + 33) == 3 && __funnelshift_lc(top, 1, zero + 33) == top);
    CHECK(__funnelshift_r(2, 1, zero + 33) == top + 1 && __funnelshift_rc(2, 1, zero + 33) == 1);
    CHECK(__dp4a((int)ones, 0x01020380, 7) == 129 && __dp4a(ones, 0x01020380u, 7u) == 34177);
    CHECK(__dp2a_lo(hidden(0x0002ffff), 0x7f7f0305, 0) == 1);
    CHECK(__dp2a_hi(hidden(0x0002ffff), (int)0xfd050000, 0) == -11);

    unsigned a = hidden(0x7f80ff01u), b = hidden(0x01ff0002u);
    CHECK(__vadd4(a, b) == 0x807fff03 && __vaddss4(a, b) == 0x7f80ff03);
    CHECK(__vaddus4(a, b) == 0x80ffff03 && __vsubus4(a, b) == 0x7e00ff00);
    CHECK(__vavgs4(a, b) == 0x40bfff02 && __vavgu4(a, b) == 0x40c08002);
    CHECK(__vcmpgts4(a, b) == 0xff000000 && __vsetgtu4(a, b) == 0x01000100);
    CHECK(__vabs4(a) == 0x7f800101 && __vabsss4(a) == 0x7f7f0101 && __vnegss4(a) == 0x817f01ff);
    CHECK(__vsads4(a, b) == 255 && __vsadu4(a, b) == 509 && __vabsdiffs4(a, b) == 0x7e7f0101);
    CHECK(__vmaxs2(a, b) == 0x7f800002 && __vminu2(a, b) == b && __vsub2(b, a) == 0x827f0101);
    bool high, low;
    CHECK(__vibmax_s16x2(a, b, &high, &low) == 0x7f800002 && high && !low);
    CHECK(__viaddmin_s32_relu(ones, -4, 3) == 0 && __vimax3_u16x2(a, b, 0x80000000) == 0x8000ff01);

    CHECK(min(hidden(-1), 1u) == 1 && max(hidden(-1), 1u) == ones && min(hidden(-1ll), 1ll) == -1);
    CHECK(abs(hidden(-3)) - 4 < 0 && llabs(hidden(-5000000000ll)) == 5000000000);
}
