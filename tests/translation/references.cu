// References that become values, subscripts that become members, and anonymous members.
#include <cassert>

#include "expect.cuh"

struct Pair {
    union { int x, first; };
    union { int y, second; };

    __device__ Pair(int x, int y) : x(x), y(y) {}
    __device__ int sum() const { return x + y; }
    __device__ int& operator[](int i) {
        assert(i >= 0 && i < 2);
        switch (i) {
        default:
        case 0: return x;
        case 1: return y;
        }
    }
    __device__ void add_crosswise(const Pair& other) { x += other.y, y += other.x; }
    __device__ void add(const Pair& other) { x += other.x, y += other.y; }
};

__device__ Pair operator+(const Pair& a, const Pair& b) { return Pair(a.x + b.x, a.y + b.y); }
__device__ Pair grown(Pair& pair) { return pair.x += 10, Pair(0, 0); }
__device__ int x_after_store(const Pair& pair, int* place) { return *place = 7, pair.x; }
__device__ int x_if(bool is_there, const Pair& pair) { return is_there ? pair.x : -1; }
__device__ bool is_same(const Pair& a, const Pair& b) { return &a == &b; }
__device__ int y_by_alias(const Pair& pair, Pair& other) {
    const int& y = pair.y;
    other.y = 9;
    return y;
}
__device__ int doubled(const int& value) { return 2 * value; }

__global__ void references(int one) {
    Pair a(one, 2);
    EXPECT((a + a + Pair(1, 1)).sum() == 8 && is_same(a, a) && !is_same(a, Pair(1, 2)));
    EXPECT((a + grown(a)).x == 11);
    EXPECT(x_after_store(a, &a.x) == 7 && y_by_alias(a, a) == 9);
    Pair b(one, 2);
    b.add_crosswise(b);
    EXPECT(b.first == 3 && b.second == 5);
    b.add(b + b);
    EXPECT(b.x == 9 && b.y == 15);
    Pair* far = (Pair*)outcomes + (1 << 28) * one;
    EXPECT(x_if(one == 0, *far) == -1 && x_if(one, b) == 9);
    int (*twice)(const int&) = doubled;
    EXPECT(twice(one) == 2);
}

struct Rows {
    Pair rows[2];
    __device__ Pair& operator[](int i) { return rows[i]; }
};

struct View {
    int* data;
    __device__ int& operator[](int i) const { return data[i]; }
};

__device__ int moved(View& view) { return view.data++, 0; }

__global__ void subscripts(int one) {
    Rows m = {{Pair(1, 2), Pair(3, 4)}};
    m[0][1] += m[1][0];
    int i = 0;
    EXPECT(m[0].y == 5 && m[one][one] == 4 && m[i++][0] == 1 && i == 1);
    int cells[2] = {5, 6};
    View view = {cells};
    EXPECT(view[one] == 6 && view[moved(view)] == 6);
}

union Colour {
    char tag;
    struct { short red, green; };
    struct { char low; union { int whole; float real; }; };
};

struct Spaced {
    char tag;
    alignas(16) int count;
    union { char letter; int number; };
};

__global__ void anonymous_members(int one) {
    Colour zero = {}, colour;
    colour.red = one, colour.green = 2, colour.real = 1;
    EXPECT(zero.tag == 0 && colour.low == 1 && colour.whole == 0x3f800000);
    Spaced spaced = {1, 2, {3}}, copy = spaced;
    EXPECT(copy.count == 2 && copy.letter == 3 && sizeof(Spaced) == 32);
}

__device__ const int steps[8] = {3, 1, 4, 1, 5, 9, 2, 6};
__device__ const float gain = 1.5f;
constexpr int N = 100;

template <int N, unsigned step, bool IS_ON>
__device__ unsigned arguments(int one) {
    const int width = N + 1;
    constexpr unsigned long height = 2;
    int cells[height][width] = {};
    cells[1][N] = IS_ON * one + ::N;
    return (cells[height - 1][width - 1] - 102) / step + sizeof cells;
}

__global__ void constants(int one) {
    EXPECT(arguments<3, 2, true>(one) == 0x7fffffffu + 32);
    EXPECT(steps[threadIdx.x / 8 + 5 * one] * gain == 13.5f);
}
