#include <cassert>

__device__ int checked(const int* values, int index) {
    assert(index < 4 && "in range");
    return values[index];
}

__global__ void read_too_far(const int* values, int* out) {
    int value = checked(values, threadIdx.x);
    if (threadIdx.x == 4) out[0] = value + 1;
}

__global__ void trap(int* out) {
    if (threadIdx.x == 0) __trap();
    out[0] = 1;
}
