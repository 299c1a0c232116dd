// Spaces follow pointers through calls, results, structs, arrays and reused variables.
#include "check.h"

__constant__ const int squares[4] = {0, 1, 4, 9};
__constant__ int cubes[4] = {0, 1, 8, 27};
__device__ int tens[4] = {0, 10, 20, 30};

__device__ int sum(const int* values, int n) {
    int total = 0;
    while (n--) total += *values++;
    return total;
}
__device__ const int* at(const int* values, int i) { return i < 0 ? nullptr : &values[i]; }
__device__ void point(int** slot, int* target) { *slot = target; }
__device__ int& larger(int& a, int& b) { return a > b ? a : b; }

TEST(calls) {
    __shared__ int tile[4];
    int own[4] = {5, 6, 7, 8};
    for (int i = 0; i < 4; i++) tile[i] = 100 * i;
    CHECK(sum(in, 4) == 6 && sum(tile, 4) == 600 && sum(own, 4) == 26);
    CHECK(sum(squares, 4) == 14 && sum(cubes, 4) == 36 && sum(tens, 4) == 60);
    CHECK(*at(tile, in[2]) == 200 && *at(squares, 3) == 9 && !at(own, -in[1]));
    CHECK(sum(nullptr, in[0]) == 0);
    int *first, *second;
    point(&first, tile + 1);
    point(&second, own + 1);
    CHECK(*first == 100 && *second == 6);
    larger(tile[1], tile[2])++;
    larger(own[0], tile[0])++;
    CHECK(tile[2] == 201 && own[0] == 6);
}

struct Span {
    const int* data;
    int size;
    __device__ Span(const int* data, int size) : data(data), size(size) {}
    __device__ Span tail() const { return Span(data + 1, size - 1); }
    __device__ int total() const { return sum(data, size); }
};
struct Pair { Span left, right; };
__device__ Pair& same(Pair& pair) { return pair; }

template <class Derived> struct Doubling {
    int factor = 2;
    __device__ int twice() const { return factor * static_cast<const Derived*>(this)->once(); }
};
struct Adder : Doubling<Adder> {
    const int *a, *b;
    __device__ int once() const { return *a + *b; }
};

TEST(structs) {
    __shared__ int tile[2];
    __shared__ const int* rows[2];
    int own[2] = {3, 4};
    tile[0] = 10, tile[1] = 20;
    Pair pair = {Span(tile, 2), Span(in, 5)};
    CHECK(pair.left.tail().total() == 20 && pair.right.tail().total() == 10);
    Pair other = {Span(own, 2), Span(squares, 4)};
    same(other).left = Span(tile, 1);
    CHECK(other.left.total() == 10 && other.right.total() == 14);
    rows[0] = tile, rows[1] = tile + 1;
    CHECK(*rows[in[1]] == 20);
    void* erased = &pair;
    CHECK(static_cast<Pair*>(erased)->left.total() == 30);
    Adder adder;
    adder.a = tile, adder.b = own;
    CHECK(adder.twice() == 26);
    auto add = [&](int i) { return tile[i] + own[i] + in[i] + pair.left.size; };
    CHECK(add(1) == 27);
    CHECK(sizeof(Pair) == 32);
}

TEST(reuse) {
    __shared__ int tile[4];
    int own[4];
    int* p;
    for (p = tile; p < tile + 4; p++) *p = 7;
    for (p = own; p < own + 4; p++) *p = 8;
    if (in[1]) {
        p = in + 3;
        CHECK(*p == 3);
    } else {
        p = tile;
    }
    p = own;
    int seen = 0;
    for (int round = 0; round < in[3]; round++) {
        seen = seen * 10 + *p;
        if (round == 0) {
            p = tile;
            continue;
        }
        p = in + 2;
    }
    CHECK(seen == 872);
    in = tile;
    CHECK(*in == 7);
}

struct Link { Link* next; };
struct Item { const int* value; Link link; };
struct Tree { Tree* children[2]; const int* value; };

TEST(recursive_types) {
    __shared__ Tree leaf;
    __shared__ int five;
    five = 5;
    leaf = {{nullptr, nullptr}, in + 7};
    Tree root = {{&leaf}, &five};
    int total = 0;
    for (const Tree* tree = &root; tree; tree = tree->children[0]) total += *tree->value;
    CHECK(total == 12 && !root.children[1]);
    Item last = {&five, {nullptr}}, first = {in + 9, {&last.link}};
    total = 0;
    for (Link* link = &first.link; link; link = link->next)
        total += *((Item*)((char*)link - sizeof(int*)))->value;
    CHECK(total == 14);
    void* itself = &itself;
    CHECK(**(void***)itself == itself);
}
