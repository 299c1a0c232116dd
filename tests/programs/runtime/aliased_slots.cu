// One kernel is a table's insertion or a ring of locks, as its pointers differ or not.
#include "../expect.h"

__global__ void take(int* slots, int* freed, int count) {
    int at = threadIdx.x % count;
    while (atomicCAS(slots + at, 0, 1)) at = (at + 1) % count;
    __syncwarp(1u << threadIdx.x % 32);
    atomicExch(freed + at, 0);
}

int main() {
    int* const slots = upload(std::vector<int>(64, 0));
    int* const others = upload(std::vector<int>(64, 5));
    take<<<2, 64>>>(slots, slots, 3);
    EXPECT(fetch(slots, 64) == std::vector<int>(64, 0));
    take<<<1, 64>>>(slots, others, 64);
    EXPECT(fetch(slots, 64) == std::vector<int>(64, 1));
    EXPECT(fetch(others, 64) == std::vector<int>(64, 0));
    std::puts("passed");
}
