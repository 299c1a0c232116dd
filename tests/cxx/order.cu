// C++17's order of evaluation, and the expressions that are lvalues in C++ but not in C.
#include "log.h"

struct Chain {
    Log& log;
    __device__ Chain& add(int x) { log(x); return *this; }
    __device__ Chain& operator<<(int x) { return add(x + 100); }
    __device__ Chain& operator+=(int x) { return add(x + 200); }
};
struct Triple { int a, b, c; };
struct Built {
    int sum;
    __device__ Built(int a, int b) : sum(a * 10 + b) {}
};

__device__ int bump(int& x) { return ++x; }
__device__ int twice(const int& x) { return 2 * x; }
__device__ int* row(Log& log, int* p) { log(7); return p; }

__device__ void test(Log& log, int seed, int* global) {
    int i = seed, slots[16] = {};
    i = i++ + 1;
    log(i);
    i += i++;
    log(i);
    i = seed;
    slots[i] = i++;
    slots[bump(i)] += bump(i);
    for (int slot : slots) log(slot);
    log(i << (bump(i) & 3));
    row(log, global)[log(2)] = log(3);
    log(log(1)[row(log, global)]);

    Triple triple{i++, i++, bump(i)};
    log(triple.a * 10000 + triple.b * 100 + triple.c);
    log(Built{bump(i), i}.sum);
    int list[] = {i, bump(i), twice(i + 1), i};
    for (int item : list) log(item);

    Chain chain{log};
    chain.add(i++).add(i++).add(bump(i));
    chain << i++ << bump(i) << i;
    chain.add(1) += log(2);

    int a = 1, b = 2;
    (seed & 1 ? a : b) += 40;
    ++++a;
    (b = 5) *= 3;
    (a += 1, b) -= 2;
    bump(seed & 2 ? global[3] : a);
    log(a * 1000 + b * 10 + global[3]);
    int cells[2] = {1, 2}, at = 0;
    Triple left{1, 2, 3}, right{4, 5, 6};
    Triple seen{cells[0], ++++cells[at++], (seed & 1 ? left : right).a};
    Triple later{(seed & 1 ? left : right).b, ++++left.b, 0};
    log(seen.a * 100 + seen.b * 10 + seen.c), log(later.a * 10 + later.b);
    a = b = global[4] = seed;
    log(a + b + global[4]);

    // Operands that need statements must stay conditional.
    log(seed > 3 && twice(bump(a) + 0) > 12);
    log(seed > 3 || twice(bump(a) + 0) > 4);
    log(seed % 3 ? twice(bump(a) + 1) : twice(bump(b) + 2));
    log(a * 100 + b);
    log(({ int t = a; t *= 3; t + 1; }));
}
