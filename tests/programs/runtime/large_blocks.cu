// Blocks that fit a work-group and blocks that do not, in kernels that share their variables.
#include "../expect.h"

__device__ int total;
__constant__ int step = 1;

__global__ void count(int* out) {
    static int launches = 100;
    __shared__ int sums[32];
    const int rank = threadIdx.y * blockDim.x + threadIdx.x;
    int sum = step;
    for (int offset = 16; offset; offset /= 2) sum += __shfl_xor_sync(~0u, sum, offset);
    if (rank % 32 == 0) sums[rank / 32] = sum;
    __syncthreads();
    if (rank != 0) return;
    for (unsigned warp = 0; warp < blockDim.x * blockDim.y / 32; warp++) total += sums[warp];
    *out = ++launches;
}

__global__ void __launch_bounds__(512) bounded(int* out) { out[threadIdx.x] = threadIdx.x; }

int main() {
    cudaDeviceProp device;
    cudaFuncAttributes attributes;
    OK(cudaGetDeviceProperties(&device, 0));
    OK(cudaFuncGetAttributes(&attributes, count));
    EXPECT(device.maxThreadsPerBlock == 1024 && attributes.maxThreadsPerBlock == 1024);

    int* const out = upload(std::vector<int>(512));
    int launches = 100, expected = 0, found;
    for (dim3 block : {dim3(64), dim3(1024), dim3(32), dim3(32, 32), dim3(1, 512)}) {
        const int weight = launches - 99;
        OK(cudaMemcpyToSymbol(step, &weight, sizeof weight));
        count<<<1, block>>>(out);
        EXPECT(fetch(out, 1)[0] == ++launches);
        OK(cudaMemcpyFromSymbol(&found, total, sizeof found));
        EXPECT(found == (expected += weight * block.x * block.y));
    }
    bounded<<<1, 512>>>(out);
    EXPECT(fetch(out, 512)[511] == 511);
    bounded<<<1, 513>>>(out);
    EXPECT(cudaGetLastError() != cudaSuccess);
    std::puts("passed");
}
