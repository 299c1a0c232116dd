// A kernel that is built for its constants and its block must follow every change of either,
// and a kernel must get any pointer that the host gives it.
#include "expect.h"

__constant__ int scale = 2;
__constant__ struct {
    char small[3];
    double large;
} terms;

__device__ int shape() { return blockDim.x * 10 + blockDim.y; }
__global__ void unrelated(int* out) { *out = scale; }
__global__ void compute(int* out) {
    if (threadIdx.x + threadIdx.y == 0) *out = scale * 1000 + terms.small[2] * 100 + shape();
}
__global__ void overwrite(int* target) { *target = 9; }
__global__ void count_from_far(int* const __restrict__ out, int index, const int* maybe) {
    out[index] = maybe ? 1 : 2;
}

int main() {
    int* out = upload<int>({0});
    const auto result = [&](dim3 block) {
        compute<<<1, block>>>(out);
        return fetch(out, 1)[0];
    };
    const int three = 3;
    OK(cudaMemcpyToSymbol(terms, &three, 1, 2));
    EXPECT(result(1) == 2311);
    OK(cudaMemcpyToSymbol(scale, &three, sizeof three));
    EXPECT(result(1) == 3311);
    for (int round = 0; round < 1100; round++) compute<<<1, 1>>>(out);
    EXPECT(result(1) == 3311);

    int* address;
    OK(cudaGetSymbolAddress((void**)&address, scale));
    overwrite<<<1, 1>>>(address);
    EXPECT(result(1) == 9311);
    EXPECT(result(dim3(2, 3)) == 9323);
    EXPECT(result(4) == 9341);

    // Pointers change between every form that a driver takes, and one that none does.
    for (const int* maybe : {out, (int*)nullptr, out + 1, (int*)nullptr, (int*)8, out}) {
        for (int index : {0, 1 << 28}) {
            OK(cudaMemset(out, 0, sizeof(int)));
            count_from_far<<<1, 1>>>(out - index, index, maybe);
            EXPECT(fetch(out, 1)[0] == (maybe ? 1 : 2));
        }
    }
    std::puts("passed");
}
