// Macros and comments, which reach the output without changing its meaning.
#include <cmath>

#include "expect.cuh"

#define SUM 1 + 2
#define NEGATIVE -3
#define AREA (SIDE * SIDE)
#define SIDE 4
#define RATIO 0.25
#define ALL_ONES (~0u)
#define NARROW ((unsigned char)300)
#define LETTER 'b'
#define JOIN(a, b) a##b
#define TEXT(x) #x
#define COUNT(...) (sizeof(Counter<__VA_ARGS__>) / sizeof(int))

template <int... Values> struct Counter { int slots[sizeof...(Values)]; };

struct Letters { char counts[LETTER]; };

__constant__ const float limits[] = {NAN, -INFINITY, RATIO};

__global__ void expand(int one) {
    Letters letters = {};
    EXPECT(letters.counts[LETTER - one] == 0 && __clz(LETTER * one) == 25);
    EXPECT(isnan(limits[one - 1]) && limits[one] < -1e38f && limits[2 * one] == 0.25f);
    EXPECT(SUM * 3 * one == 7 && (SUM) * 3 == 9 && one -NEGATIVE == 4);
    int cells[AREA] = {}, JOIN(la, st) = AREA - 1;
    cells[last] = SIDE;
    EXPECT(sizeof cells == 64 && cells[15] == 4 && one * RATIO == 0.25);
    EXPECT(ALL_ONES > one && NARROW == 44 && TEXT(a "b")[2] == '"' && COUNT(7, 8, 9) == 3);
#undef SIDE
#define SIDE 5
    EXPECT(AREA * one == 25);
#if __CUDA_ARCH__ == 750 && defined(__CUDACC__) && __has_include("expect.cuh")
    EXPECT(one);
#endif
}

__global__ void comments(int one) {
    int x = one;  // A trigraph, which C++17 ignores: ??/
    x += 1;
    // A spliced line: \
    x += 10;
    x += 100; /* One comment /* with a start in it. */
    /* A backslash before the end *\ /
       of a line. \
    */
    if (x) // Beside a branch.
        x += 1000; // And its statement.
    else /* nothing */ x = 0;
    EXPECT(x == 1102);
}
