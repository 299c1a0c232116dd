// Constructors, destructors, temporaries and elision, each leaving a trace.
#include <new>
#include <utility>

#include "log.h"

struct Loud {
    Log* log;
    int id;
    __device__ Loud(Log& log, int id) : log(&log), id(id) { log(id); }
    __device__ Loud(const Loud& other) : log(other.log), id(other.id + 100) { (*log)(id); }
    __device__ Loud(Loud&& other) : log(other.log), id(other.id + 200) { (*log)(id); other.id = 0; }
    __device__ Loud& operator=(const Loud& other) { (*log)(id = other.id + 300); return *this; }
    __device__ ~Loud() { (*log)(-id); }
    __device__ explicit operator bool() const { return id % 4; }
};
struct Both : Loud {
    Loud first, pair[2];
    __device__ Both(Log& log) : Loud(log, 1), first(log, 2), pair{{log, 3}, {log, 4}} {}
    __device__ ~Both() { if (id == 1) return; (*log)(999); }
};
struct Holder { Loud loud; int extra; };
struct Borrower { const Loud& loud; };
struct Anchored {
    int value, *self;
    __device__ Anchored(int value) : value(value), self(&this->value) {}
};
struct Outer {
    int padding = 1;
    Anchored inner;
    __device__ Outer(int value) : inner(value) {}
};

__device__ Loud make(Log& log, int id) { return Loud(log, id); }
__device__ Loud named(Log& log, int id) {
    Loud other(log, 50), result(log, id);
    if (id & 1) return result;
    result.id += 10;
    return result;
}
__device__ Loud either(Log& log, int id) {
    Loud a(log, 60), b(log, 61);
    if (id & 1) return a;
    return b;
}
__device__ int take(Loud loud) { return loud.id++; }
__device__ Loud pass(Loud loud) { return loud; }
__device__ const Loud& pick(const Loud& loud) { return loud; }

__device__ void jumps(Log& log, int seed) {
    int rounds = 0;
    Loud outer(log, 70);
again:
    Loud each(log, 71 + rounds);
    {
        Loud inner(log, 80);
        if (++rounds < seed % 3) goto again;
        if (seed > 5) goto done;
        switch (seed) {
        case 1: { Loud in_case(log, 81); break; }
        case 2: { Loud in_case(log, 82); return; }
        }
    }
    log(83);
done:
    for (Loud counter(log, 1); Loud{log, counter.id + 4}; counter.id += make(log, 1).id) {
        Loud body(log, 90);
        if (counter.id == seed) continue;
        if (counter.id + 3 == seed) break;
    }
}

__device__ void test(Log& log, int seed, int*) {
    { Both both(log); Both copy = both; copy = both; }
    { Loud a = make(log, 5), b = named(log, seed + 1), c = either(log, seed); }
    { Loud a = pass(make(log, 6)); Loud b = std::move(a); log(take(b)); log(b.id); }
    make(log, 7);
    log(seed & 1 ? make(log, 8).id : pick(Loud(log, 9)).id);
    log(make(log, seed + 1) && make(log, 11) || make(log, 12));
    { Loud chosen = seed & 2 ? make(log, 13) : Loud(log, 14); }
    { const Loud& kept = make(log, 15); const int& part = make(log, 16).id; log(kept.id + part); }
    { Holder holder{make(log, 17), make(log, 18).id}; Borrower borrower{make(log, 19)}; log(0); }
    { Loud many[3] = {{log, 20}, make(log, 21), {log, 22}}; auto [x, y, z] = many; log(y.id); }
    { Loud a(log, 23); auto closure = [a] { return a.id; }; log(closure()); }
    jumps(log, seed);

    alignas(Loud) char bytes[sizeof(Loud)];
    Loud* placed = new (bytes) Loud(log, 24);
    placed->~Loud();

    Outer outer(seed);
    Anchored anchors[2] = {seed + 1, Anchored(seed + 2)};
    ++*outer.inner.self;
    ++*anchors[1].self;
    log(outer.inner.value * 100 + anchors[1].value);
}
