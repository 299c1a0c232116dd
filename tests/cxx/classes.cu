// Implicit members, value-initialisation, default member initialisers and conversions.
#include <initializer_list>

#include "log.h"

struct Row { int cells[3]; };
struct Counted {
    int value;
    __device__ Counted(int value = 4) : value(value) {}
    __device__ Counted(const Counted& other) : value(other.value + 1) {}
    __device__ Counted& operator=(const Counted& other) { value = other.value + 10; return *this; }
};
struct Mixture { Counted counted[2]; int plain[3]; int bits : 4; };
struct Zeroed { int plain; Counted counted; };
struct Stack {
    int data[20], top = 0;
    __device__ void push(int x) { data[top++] = x; }
};
struct Inward { int value = 1, *pointer = &value; };
struct Less { __device__ bool operator()(int a, int b) const { return a < b; } };
template <class Order> struct Bound : Order {
    int limit;
    __device__ Bound(Order order, int limit) : Order(order), limit(limit) {}
    __device__ bool admits(int x) { return (*this)(x, limit); }
};

__device__ Row row(int x) { return {{x, x + 1, x + 2}}; }
__device__ Counted count(int x) { return x; }
__device__ int digits(std::initializer_list<int> list) {
    int total = 0;
    for (int x : list) total = total * 10 + x;
    return total;
}

__device__ void test(Log& log, int seed, int*) {
    log(row(seed).cells[seed % 3]), log((seed & 1 ? row(1) : row(5)).cells[2]);
    Mixture mixture{};
    mixture.plain[1] = seed, mixture.bits = -2;
    Mixture copy = mixture;
    mixture = copy;
    log(copy.counted[1].value), log(mixture.counted[0].value + mixture.plain[1] + mixture.bits);
    Zeroed zeroed = Zeroed();
    log(zeroed.plain + zeroed.counted.value);
    Stack stack;
    stack.push(seed), stack.push(stack.top);
    log(stack.data[1] + stack.top);
    Inward inward;
    *inward.pointer += seed;
    log(inward.value), log(Bound<Less>({}, 3).admits(seed)), log(digits({1, seed, 3}));
    Counted (*counter)(int) = count;
    const Counted& chosen = seed & 1 ? counter(seed) : Counted(2);
    log(chosen.value);

    int grid[2][2] = {{1, 2}, {3, seed}};
    auto corner = [grid] { return grid[1][1]; };
    grid[1][1] = 0;
    bool flag = seed;
    int halved = 7;
    log(corner()), log(flag += 1), log(halved *= 0.5);
}
