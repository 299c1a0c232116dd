// Prints the static shared memory of each kernel, and what becomes of a launch of the largest.
#include "../expect.h"

__global__ void parks(volatile int* turn) {
    __shared__ int steps[256];
    steps[threadIdx.x] = 1;
    while (*turn != blockIdx.x) continue;
    *turn += steps[0];
}

__global__ void shuffles(int* out) {
    __shared__ int values[128];
    values[threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 1);
    __syncthreads();
    out[threadIdx.x] = values[31 - threadIdx.x];
}

__global__ void large(int* out) {
    __shared__ int tile[10240];
    tile[*out] = 3;
    *out = tile[threadIdx.x];
}

template <class Kernel>
void show(Kernel kernel) {
    cudaFuncAttributes attributes;
    OK(cudaFuncGetAttributes(&attributes, kernel));
    printf("%zu ", attributes.sharedSizeBytes);
}

int main() {
    show(parks), show(shuffles), show(large);
    int* out = upload(std::vector<int>(32));
    shuffles<<<1, 32>>>(out);
    EXPECT(fetch(out, 1)[0] == 30);
    large<<<1, 1>>>(out);
    puts(cudaGetErrorName(cudaGetLastError()));
}
