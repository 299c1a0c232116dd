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

__global__ void add_to(int* sum, const int* term) { *sum += *term; }
__global__ void add_through(int* sum, int* const* term) { *sum += **term; }
struct Large {
    int items[1000];
};
__global__ void last_of(int* out, Large large) { *out = large.items[999]; }

// However often a kernel has run, it sees each copy and fill, and a copy sees what it wrote.
void check_long_runs() {
    int *sum = upload<int>({0}), expected = 0;
    for (int value = 1; value <= 4; value++) {
        int* const term = upload<int>({value});
        int* const* const stored = upload<int*>({term});
        for (int round = 0; round < 500; round++) {
            add_to<<<1, 1>>>(sum, term);
            add_through<<<1, 1>>>(sum, stored);
            if (round == 99) OK(cudaMemsetAsync(term, 0, sizeof(int)));
            if (round == 199) OK(cudaMemcpy(term, &value, sizeof value, cudaMemcpyHostToDevice));
        }
        expected += 800 * value;
        EXPECT(fetch(sum, 1)[0] == expected);
        OK(cudaFree(term));
    }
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

    // These parameters are larger than PoCL says that it takes.
    Large large;
    large.items[999] = 7;
    last_of<<<1, 1>>>(out, large);
    EXPECT(fetch(out, 1)[0] == 7);

    check_long_runs();
    std::puts("passed");
}
