// The expected values are those of nvcc 13 on an H200.
#include <climits>
#include <cmath>

#include "check.h"

template <class Real>
__device__ void check_casts(int* failed) {
    const Real nan = hidden(NAN), huge = hidden(INFINITY), negative = hidden(-300.5f);
    const Real medium = hidden(70000), large = hidden(3e9f);
    CHECK((int)large == INT_MAX && (int)-large == INT_MIN && (int)negative == -300);
    CHECK((unsigned)large == 3000000000 && (unsigned)huge == UINT_MAX && (unsigned)negative == 0);
    CHECK((long)huge == LONG_MAX && (long)-huge == LONG_MIN && (long)-large == -3000000000);
    CHECK((unsigned long)huge == ULONG_MAX && (unsigned long)negative == 0);

    // Narrow types keep the low bits of the clamped `int` or `unsigned`.
    CHECK((short)medium == 0x1170 && (short)huge == -1 && (short)-huge == 0);
    CHECK((unsigned short)large == 0x5e00 && (unsigned short)negative == 0);
    CHECK((signed char)negative == -44 && (char)medium == 0x70 && (signed char)large == -1);
    CHECK((unsigned char)-negative == 44 && (unsigned char)huge == 255 && (unsigned char)negative == 0);

    if (sizeof(Real) == 8) CHECK((int)nan == INT_MIN && (unsigned)nan == 1u << 31 && (short)nan == 0);
    CHECK((long)nan == LONG_MIN && (unsigned long)nan == 1ul << 63);
}

struct Counts {
    int of[2];
};

__global__ void check(int* failed) {
    check_casts<float>(failed);
    check_casts<double>(failed);

    // A compiler that knows the operand must clamp too.
    float far = 1e30f, below = -1.5f;
    int best = far;
    unsigned least = below;
    CHECK(best == INT_MAX && least == 0);

    Counts counts[2] = {{{1, 2}}, {{3, 4}}};
    int next = 0;
    counts[next++].of[1] *= far;
    CHECK(counts[0].of[1] == INT_MAX && next == 1);
    CHECK((counts[next].of[min(next, 0)] -= hidden(0.5)) == 2 && (least += below) == 0);
    unsigned char level = hidden(200);
    CHECK((unsigned char)(level * 0.5f) == 100 && (unsigned char)(level * 2.0f) == 144);
    switch (next) {
    case (int)(0.5 * 2): break;
    default: CHECK(false);
    }
}

__global__ void check_nan(int* failed) {
    const float nan = hidden(NAN);
    CHECK((int)nan == 0 && (unsigned)nan == 0 && (short)nan == 0 && (unsigned char)nan == 0);
}
