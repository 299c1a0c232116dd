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
