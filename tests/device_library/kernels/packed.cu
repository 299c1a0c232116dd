// Each operation on packed integers, against plain arithmetic on each lane.
#include "check.h"

// The word whose lanes are `lane(x, y)` of those of `a` and `b`.
template <class T, class Lane>
__device__ unsigned by_lanes(unsigned a, unsigned b, Lane lane) {
    const int bits = 8 * sizeof(T);
    unsigned word = 0;
    for (int shift = 0; shift < 32; shift += bits)
        word |= (lane((T)(a >> shift), (T)(b >> shift)) & (1u << bits) - 1) << shift;
    return word;
}

#define SAME(T, word, lane) (word == by_lanes<T>(a, b, [](int x, int y) -> int { return lane; }))
#define CLAMPED(value, low, high) min(max(value, low), high)

#define BY_SIGN(T, kind, n, low, high)                                                             \
    (SAME(T, __vcmpgt##kind##n(a, b), -(x > y)) && SAME(T, __vcmple##kind##n(a, b), -(x <= y)) &&  \
     SAME(T, __vsetlt##kind##n(a, b), x < y) && SAME(T, __vsetge##kind##n(a, b), x >= y) &&        \
     SAME(T, __vmax##kind##n(a, b), max(x, y)) && SAME(T, __vmin##kind##n(a, b), min(x, y)) &&     \
     SAME(T, __vabsdiff##kind##n(a, b), abs(x - y)) &&                                             \
     SAME(T, __vavg##kind##n(a, b), (x + y + (x + y < 0 ? -1 : 1)) / 2) &&                         \
     SAME(T, __vadd##kind##s##n(a, b), CLAMPED(x + y, low, high)) &&                               \
     SAME(T, __vsub##kind##s##n(a, b), CLAMPED(x - y, low, high)))

#define OTHERS(T, n, high)                                                                  \
    (SAME(T, __vadd##n(a, b), x + y) && SAME(T, __vsub##n(a, b), x - y) &&                  \
     SAME(T, __vcmpeq##n(a, b), -(x == y)) && SAME(T, __vsetne##n(a, b), x != y) &&         \
     SAME(unsigned T, __vhaddu##n(a, b), (x + y) / 2) && SAME(T, __vneg##n(a), -x) &&       \
     SAME(signed T, __vnegss##n(a), min(-x, high)) && SAME(signed T, __vabs##n(a), abs(x)) && \
     SAME(signed T, __vabsss##n(a), min(abs(x), high)))

__device__ unsigned next_word(unsigned& seed) {
    const unsigned char edges[] = {0, 1, 0x7f, 0x80, 0x81, 0xfe, 0xff, (unsigned char)(seed >> 8)};
    unsigned word = 0;
    for (int byte = 0; byte < 4; byte++) word = word << 8 | edges[(seed = seed * 69069 + 1) >> 29];
    return word;
}

__global__ void check(int* failed) {
    unsigned seed = hidden(1);
    for (int round = 0; round < 300 && failed[0] == 0; round++) {
        const unsigned a = next_word(seed), b = next_word(seed);
        CHECK(BY_SIGN(signed char, s, 4, -128, 127));
        CHECK(BY_SIGN(unsigned char, u, 4, 0, 255));
        CHECK(BY_SIGN(short, s, 2, -32768, 32767));
        CHECK(BY_SIGN(unsigned short, u, 2, 0, 65535));
        CHECK(OTHERS(char, 4, 127));
        CHECK(OTHERS(short, 2, 32767));
        CHECK(__vsadu4(a, b) == __dp4a(__vabsdiffu4(a, b), 0x01010101u, 0u));
        CHECK(__vsads4(a, b) == __dp4a(__vabsdiffs4(a, b), 0x01010101u, 0u));
        CHECK(__vsadu2(a, b) == __dp2a_lo(__vabsdiffu2(a, b), 0x0101u, 0u));
        CHECK(__vsads2(a, b) == __dp2a_lo(__vabsdiffs2(a, b), 0x0101u, 0u));
    }
}
