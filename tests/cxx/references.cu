// References and `this` in every address space, and pointers to functions.
#include <algorithm>
#include <utility>

#include "log.h"

struct Counter {
    int count, steps[3];
    __device__ Counter& add(int x) { count += x; steps[x % 3]++; return *this; }
    __device__ const int& largest() const { return std::max(steps[0], std::max(steps[1], steps[2])); }
    __device__ int kind() & { return 1; }
    __device__ int kind() && { return 2; }
};
template <class Derived> struct Reader {
    __device__ int first() const { return static_cast<const Derived*>(this)->data[0]; }
};
struct View : Reader<View> { int* data; };

__constant__ Counter fixed = {5, {1, 7, 2}};

__device__ int& larger(int& a, int& b) { return a < b ? b : a; }
__device__ void advance(int*& p, int (&by)[2]) { p += by[1]; }
__device__ int add(int a, int b) { return a + b; }
__device__ int subtract(int a, int b) { return a - b; }
__device__ void clear(int& x) { x = 0; }
__device__ void negate(int& x) { x = -x; }
__device__ int apply(int (&function)(int, int), int x) { return function(x, 3); }
__device__ int (*operations[])(int, int) = {add, subtract, nullptr};

__device__ void test(Log& log, int seed, int* global) {
    __shared__ Counter shared[thread_count];
    Counter own{}, &far = *reinterpret_cast<Counter*>(global), &near = shared[seed];
    near = fixed;
    own.add(seed).add(1), far.add(seed + 1).add(seed), near.add(2 * seed);
    log(own.largest() + 10 * far.largest() + 100 * near.largest() + 1000 * fixed.largest());
    larger(own.count, larger(far.count, near.count)) += 50;
    std::swap(own, near);
    log(own.count), log(far.count), log(near.count), log(own.kind() + 10 * std::move(own).kind());

    int by[2] = {0, 9}, *p = global;
    advance(p, by);
    *p = seed + 1;
    int&& temporary = *p * 2;
    const long& converted = *p;
    temporary++, ++*p;
    const int& constant = temporary;
    const_cast<int&>(constant) += 2;
    log(temporary * 100 + converted);
    View views[2];
    views[0].data = p, views[1].data = by + 1;
    log(views[seed & 1].first());
    auto& [count, steps] = far;
    steps[1] = count;
    log(far.steps[1]);

    if (auto operation = operations[seed % 3]) log(operation(seed, 2) + (operation == add));
    int (*from_lambda)(int, int) = [](int a, int b) { return a * b; };
    log((seed & 1 ? from_lambda : subtract)(seed, 5)), log(apply(seed & 2 ? add : subtract, seed));
    (seed & 4 ? clear : negate)(by[1]);
    log(by[1]);
}
