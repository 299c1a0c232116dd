#include <cassert>

__device__ int checked(const int* values, int index) {
    assert(index < 4 && "in range");
    return values[index];
}

__global__ void read_too_far(const int* values, int* out) {
    int value = checked(values, threadIdx.x);
    if (threadIdx.x == 4) out[0] = value + 1;
}

// A name of the user's does not disturb the library's buffer.
constexpr unsigned assertions = 0;

__global__ void trap(int* out) {
    if (threadIdx.x == assertions) __trap();
    out[0] = 1;
}

struct Row {
    int* cells;
    __device__ int& operator[](int index) const {
        assert(index < 2);
        return cells[index];
    }
    __device__ Row from(int index) const { return {&(*this)[index]}; }
};

__device__ void check(bool holds) { assert(holds); }

// Each way fails in the middle of an expression that would then write.
__global__ void use_a_result(int* out, int way) {
    Row row = {out};
    if (way == 0) row[2] = 1;
    if (way == 1) *row.from(3).cells = 1;
    if (way == 2) out[checked(out, 4)] = 1;
    if (way == 3) for (int i = 0; i < 1; check(false), out[i++] = 1) {}
    if (way == 4) while (!checked(out, 4) && !out[0]) out[0] = 1;
}
