// Inline PTX, against the values that the PTX manual defines.
#include "expect.cuh"

typedef unsigned long long u64;

// The result of one instruction, whose operands have these constraints.
#define RUN1(T, r, op, ca, a) [&] { T d; asm(op " %0, %1;" : "=" r(d) : ca(a)); return d; }()
#define RUN2(T, r, op, ca, a, cb, b) [&] { T d; asm(op " %0, %1, %2;" : "=" r(d) : ca(a), cb(b)); return d; }()
#define U1(op, a) RUN1(unsigned, "r", op, "r", (a) * one)
#define U2(op, a, b) RUN2(unsigned, "r", op, "r", (a) * one, "r", b)
#define U3(op, a, b, c) [&] { unsigned d; asm(op " %0, %1, %2, %3;" : "=r"(d) : "r"((a) * one), "r"(b), "r"(c)); return d; }()
#define F1(op, a) RUN1(float, "f", op, "f", (a) * one)
#define F2(op, a, b) RUN2(float, "f", op, "f", (a) * one, "f", b)
#define SPECIAL(name) [] { unsigned d; asm volatile("mov.u32 %0, %%" name ";" : "=r"(d)); return d; }()

__global__ void arithmetic(int one) {
    EXPECT(U2("add.s32", 0x7fffffff, 1) == 0x80000000 && U2("add.sat.s32", 0x7fffffff, 1) == 0x7fffffff);
    EXPECT(U2("sub.u32", 1, 2) == 0xffffffff && U1("neg.s32", 5) == -5u && U1("abs.s32", -5) == 5);
    EXPECT(U2("mul.lo.s32", -3, 5) == -15u && U2("mul.hi.s32", -3, 5) == -1u && U2("mul.hi.u32", -3, 5) == 4);
    EXPECT(RUN2(long long, "l", "mul.wide.s32", "r", -65536 * one, "r", 65536) == -4294967296LL);
    EXPECT(RUN2(short, "h", "mul.hi.s16", "h", short(-300 * one), "h", short(300)) == -2);
    EXPECT(U3("mad.lo.u32", 6, 7, 8) == 50 && U2("mul24.lo.s32", 0x01ffffff, 3) == -3u);
    EXPECT(U2("div.s32", -7, 2) == -3u && U2("rem.u32", 7, 4) == 3 && U3("sad.s32", -2, 3, 10) == 15);
    EXPECT(U2("min.s32", -1, 1) == -1u && U2("min.u32", -1, 1) == 1 && U2("max.s32", -1, 1) == 1);
    EXPECT(U3("vabsdiff4.u32.u32.u32.add", 0xff000a01, 0x00010203, 1) == 267);
    EXPECT(U3("dp4a.s32.s32", 0x01ff0203, 0x04050607, 100) == 132);
    EXPECT(U3("dp4a.u32.s32", 0x000000ff, 0x000000ff, 0) == -255u);
    EXPECT(U3("dp2a.hi.s32.u32", 0x0002ffff, 0x0a140000, 1) == 1);
}

__global__ void bits(int one) {
    EXPECT(U2("shl.b32", 1, 32 * one) == 0 && U2("shr.u32", -1, 40) == 0 && U2("shr.s32", -8, 99) == -1u);
    EXPECT(U2("shl.b32", 3, 4) == 48 && U2("xor.b32", 6, 3) == 5 && U1("not.b32", 0) == -1u && U1("cnot.b32", 7) == 0);
    EXPECT(U3("shf.l.wrap.b32", 0x80000000, 1, 33) == 3 && U3("shf.r.clamp.b32", 1, 7, 40) == 7);
    EXPECT(U3("prmt.b32", 0x44332211, 0x88776655, 0xf403) == 0xff551144);
    EXPECT(U3("bfe.u32", 0xabcd1234, 28, 8) == 0xa && U3("bfe.s32", 0xabcd1234, 28, 8) == -6u);
    EXPECT(U3("bfe.s32", 0x70, 4, 3) == -1u && U3("bfe.s32", -1, 4, 0) == 0 && U3("bfe.u32", -1, 256, 260) == 15);
    EXPECT(U1("bfind.u32", 0) == -1u && U1("bfind.s32", -5) == 2 && U1("bfind.shiftamt.u32", 16) == 27);
    EXPECT(U1("brev.b32", 6) == 0x60000000 && U1("popc.b32", -2) == 31 && U1("clz.b32", 0) == 32);
    EXPECT(RUN1(u64, "l", "brev.b64", "l", 3ull * one) == 3ull << 62);
    unsigned inserted, majority, low, high;
    asm("bfi.b32 %0, %1, %2, 28, 8;" : "=r"(inserted) : "r"(0x35 * one), "r"(-1));
    asm("lop3.b32 %0, %1, 0xc, 10, %2;" : "=r"(majority) : "r"(6 * one), "n"(0xe8));
    asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "d"(1.0 * one));
    EXPECT(inserted == 0x5fffffff && majority == 14 && low == 0 && high == 0x3ff00000);
    double packed;
    asm("mov.b64 %0, {%1, %2};" : "=d"(packed) : "r"(low), "r"(high + 0x100000));
    EXPECT(packed == 2);
}

__device__ unsigned add_cc(unsigned a, unsigned b) {
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

__device__ unsigned addc(unsigned a, unsigned b) {
    asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

__global__ void carries(int one) {
    unsigned words[3] = {0, 0, 5};
    asm("sub.cc.u32 %0, %0, %3; subc.cc.u32 %1, %1, 0; subc.u32 %2, %2, 0;"
        : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]) : "r"(one));
    EXPECT(words[0] == -1u && words[1] == -1u && words[2] == 4);
    asm volatile("mad.lo.cc.u32 %0, %1, 2, %0;" : "+r"(words[0]) : "r"(0x80000001 * one));
    asm volatile("madc.hi.cc.u32 %0, %1, 2, %0;" : "+r"(words[1]) : "r"(0x80000001));
    asm volatile("addc.u32 %0, %0, 0;" : "+r"(words[2]));
    EXPECT(words[0] == 1 && words[1] == 1 && words[2] == 5);
    unsigned low = add_cc(-one, 2), high = addc(10, 20);
    EXPECT(low == 1 && high == 31);
}

__global__ void reals(int one) {
    EXPECT(F2("add.rn.f32", 1.5f, 2.0f) == 3.5f && F2("mul.sat.f32", 3.0f, 2.0f) == 1 && F1("neg.f32", 2.0f) == -2);
    EXPECT(F2("mul.ftz.f32", 1e-20f, 1e-20f) == 0 && F2("max.f32", NAN, 2.0f) == 2 && F2("copysign.f32", -1.0f, 3.0f) == -3);
    EXPECT(fabsf(F1("ex2.approx.ftz.f32", 3.0f) - 8) < 1e-5f && fabsf(F1("rcp.approx.f32", 4.0f) - 0.25f) < 1e-6f);
    EXPECT(F1("cvt.rmi.f32.f32", -0.5f) == -1 && RUN1(int, "r", "cvt.rni.s32.f32", "f", 2.5f * one) == 2);
    EXPECT(RUN1(unsigned, "r", "cvt.rzi.u8.f32", "f", 300.0f * one) == 255 && U1("cvt.sat.s8.s32", -300) == -128u);
    EXPECT(RUN1(float, "f", "cvt.rz.f32.u32", "r", -one) == 4294967040.0f && U1("cvt.s32.s8", 0x180) == -128u);
    EXPECT(RUN1(unsigned short, "h", "cvt.rn.f16.f32", "f", 1.5f * one) == 0x3e00);
    EXPECT(RUN1(float, "f", "cvt.f32.f16", "h", (unsigned short)(0xc100 * one)) == -2.5f);
    EXPECT(U2("sub.f16x2", 0x64056403, 0x64006400) == 0x45004200 && U2("mul.rn.f16x2", 0x3e004000, 0x4000c000) == 0x4200c400);
    EXPECT(U3("fma.rn.f16x2", 0x3e004000, 0x40004000, 0x3c00bc00) == 0x44004200);
    EXPECT(RUN2(unsigned short, "h", "add.f16", "h", (unsigned short)(0x6800 * one), "h", (unsigned short)0x3c00) == 0x6800);
    float fused;
    asm("fma.rn.f32 %0, %1, 0f40000000, 0.5;" : "=f"(fused) : "f"(3.0f * one));
    EXPECT(fused == 6.5f);
}

__global__ void predicates(int one) {
    int a = one, b = 2;
    asm("{\n .reg .pred p, q;\n .reg .s32 t<1>;\n setp.lt.s32 p|q, %0, %1;\n"
        " @p mov.s32 t0, %0;\n @!q mov.s32 %0, %1;\n @p mov.s32 %1, t0;\n }" : "+r"(a), "+r"(b));
    EXPECT(a == 2 && b == 1);
    // An output is written before an input that names the same variable is read.
    asm("mov.s32 %0, 9; add.s32 %0, %0, %1;" : "=r"(a) : "r"(a));
    EXPECT(a == 11);
    asm(".reg .pred lasting; setp.ltu.f32 lasting, %0, 0f00000000;" : : "f"(NAN * one));
    asm("selp.s32 %0, 5, 6, lasting;" : "=r"(b));
    EXPECT(b == 5 && U2("set.gt.u32.s32", 3, -1) == -1u && U3("slct.u32.s32", 1, 2, -1) == 2);
    unsigned t = threadIdx.x;
    EXPECT(SPECIAL("laneid") == t && SPECIAL("ctaid.x") == blockIdx.x && SPECIAL("ntid.x") == 8);
    EXPECT(SPECIAL("lanemask_lt") == (1u << t) - 1 && SPECIAL("lanemask_gt") == ~0u << t << 1);
}

__global__ void warps(int one) {
    int t = threadIdx.x, scan = one, partner, first, any, all;
    for (int step = 1; step < 4; step *= 2)
        asm volatile("{ .reg .s32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0x1c00, 0xff;"
                     "  @p add.s32 %0, %0, r; }" : "+r"(scan) : "r"(step));
    asm volatile("shfl.sync.bfly.b32 %0, %1, 2, 31, 0xff;" : "=r"(partner) : "r"(10 * t));
    asm volatile("shfl.sync.idx.b32 %0, %1, 5, 0x1c1f, 0xff;" : "=r"(first) : "r"(t));
    EXPECT(scan == t % 4 + 1 && partner == 10 * (t ^ 2) && first == t / 4 * 4 + 1);
    unsigned ballot;
    asm volatile("{ .reg .pred p, q; setp.ge.s32 p, %3, 6; vote.sync.ballot.b32 %0, !p, 0xff;"
                 "  vote.sync.any.pred q, p, 0xff; selp.s32 %1, 1, 0, q;"
                 "  vote.sync.all.pred q, p, 0xff; selp.s32 %2, 1, 0, q; }"
                 : "=r"(ballot), "=r"(any), "=r"(all) : "r"(t));
    EXPECT(ballot == 0x3f && any == 1 && all == 0);
}

__device__ __align__(16) float source[4] = {1, 2, 3, 4};
__device__ unsigned counter;

__global__ void memory(int one) {
    float4 v;
    asm("ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4];" : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w) : "l"(source));
    int byte;
    asm("ld.s8 %0, [%1+2];" : "=r"(byte) : "l"(source + one - 1));
    EXPECT(v.x == 1 && v.w == 4 && byte == -128);
    __shared__ float slots[8];
    asm volatile("st.volatile.u32 [%0], %1;" : : "l"(&slots[threadIdx.x]), "r"(0x40400000) : "memory");
    asm volatile("membar.cta; bar.sync 0;" ::: "memory");
    unsigned ticket;
    asm volatile("atom.global.add.u32 %0, [%1], 2;" : "=r"(ticket) : "l"(&counter) : "memory");
    asm volatile("" : "+r"(ticket));
    EXPECT(slots[threadIdx.x ^ 1] == 3 && ticket % 2 == 0 && ticket < 32);
    if (!one) asm("trap;");
}
