// Loop headers that need statements, and jumps around declarations.
#include "log.h"

__device__ int same(const int& x) { return x; }

struct Countdown {
    int left;
    __device__ explicit operator bool() const { return left > 0; }
};

__device__ void test(Log& log, int seed, int*) {
    for (int i = 0; same(i + 1) < 9; i = same(i + 2)) {
        int step = i;
        {
            int i = step * 10;
            if (step == seed) continue;
            log(i);
        }
    }
    int n = 0;
    do {
        switch (n % 3) {
        case 0: continue;
        case 1: if (n > seed + 2) break; log(n);
        }
        log(-n);
    } while (same(++n + 0) < 8);
    while (same(n-- + 0) > seed)
        if (n & 1) continue; else log(n);
    int left = seed;
    while (Countdown countdown{left--}) log(countdown.left);
    for (int a = 0, *p = &a, b[2] = {1, seed}; *p < 3; ++*p, b[0] *= 2) log(b[0] + b[1]);
    for (n = same(seed + 1), left = 0; left < n; left++, n > 4 ? n-- : 0) log(n);

    switch (seed) {
        int late;
    case 1: log(same(seed + 5));
    case 2: late = 4; log(late); break;
    default: log(same(seed * 2));
    }
    if (seed > 4) goto skip;
    log(same(seed + 9));
skip:
    int after = same(seed + 1);
    if (int half = after / 2; half > 2) log(half);
    else if (same(half + 1) == 2) log(-half);
    int grid[2][3] = {{1, 2, 3}, {seed}};
    for (auto& line : grid)
        for (int& cell : line) log(cell += seed);
}
