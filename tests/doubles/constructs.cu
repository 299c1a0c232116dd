// Doubles in each place where the language allows one. `check` lists the lines that fail.
#define CHECK(condition) if (!(condition)) failed[++failed[0]] = __LINE__
#define THIRD (1.0 / 3)
#define COUNT ((int)(2.5 * 2))
// The software's own code has a variable of this name.
#define shift 2

typedef double real;
struct Node { Node* next; char tag; double value; };
union Word { double number; unsigned long long bits; };
struct Mixed { int whole; float part; double2 pair; };

__constant__ const double table[COUNT] = {THIRD, -2 * M_PI, 7};
__constant__ const Mixed mixed[] = {{(int)-3.5, 1.0 / 3, {0.1, 1e300}}, {1 < 2.0}};
__device__ double total = 0.25;

__device__ int twice(int x) { return shift * x; }
__device__ real sum(const Node* node) {
    real result = 0;
    for (; node; node = node->next) result += node->value;
    return result;
}

__global__ void check(int* failed, double* memory, double one, int zero) {
    double third = one / 3;
    CHECK(third == THIRD && table[zero] == third && table[zero + 2] == 7 && table[zero + 4] == 0);
    CHECK(table[zero + 1] == -6.283185307179586 * one && sizeof(real) == 8 && sizeof table == 40);
    CHECK(mixed[zero].whole == -3 && mixed[zero].part == (float)third && mixed[zero + 1].whole == 1);
    CHECK(mixed[zero].pair.y == 1e300 * one && total * 4 == one);

    Node last = {nullptr, 'b', 1e-17}, first = {&last, 'a', third - third};
    CHECK(sum(&first) == 1e-17 && twice(zero + shift) == 4);
    Word word = {one};
    CHECK(word.bits == 0x3ff0000000000000 && ((unsigned*)&one)[1] == 0x3ff00000);
    *(double*)(failed + 98) = one;
    CHECK(failed[99] == 0x3ff00000);

    int i = zero;
    memory[i++] += 2;
    CHECK(memory[i++]++ == 0 && --memory[i++] == -1 && i == 3);
    CHECK(memory[0] == 2 && memory[1] == 1 && memory[2] == -1);
    double2 pairs[2] = {{one, 2}, {}};
    pairs[i++ - 3].y *= 4;
    ((double2*)memory)[--i].y -= pairs[0].y;
    CHECK(i == 3 && memory[7] == -8 && pairs[1].x == 0 && __ldg(memory + 8) == 0);
    i *= 1.5 * one;
    CHECK(i == 4 && (bool)third && !(third - third) && (unsigned char)(200.5 * one) == 200);

    __shared__ double shared[COUNT];
    volatile double* watched = memory;
    shared[zero] = watched[0] * 0.25;
    watched[1] /= shared[0];
    CHECK(watched[1] == 2 && __shfl_sync(1, third, 0) == third);
    switch (i) {
    case (int)4.5: break;
    default: CHECK(false);
    }

    // As nvcc does, it rounds these once.
    double near = one + 0x1p-30;
    CHECK(near * near - one == 0x1p-29 + 0x1p-60 && one - near * near == -0x1p-29 - 0x1p-60);
}
