// Counts the wrong results of a shuffle, in blocks whose rows are whole warps and in others.
#include <cstdio>
#include <initializer_list>

__global__ void swap(int* out) {
    const int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[rank] = __shfl_xor_sync(~0u, rank, 17);
}

int main() {
    int* out;
    cudaMallocManaged(&out, 1024 * sizeof *out);
    for (dim3 block : {dim3(64), dim3(32, 3, 2), dim3(16, 4), dim3(48, 2), dim3(4, 4, 4)}) {
        cudaMemset(out, -1, 1024 * sizeof *out);
        swap<<<1, block>>>(out);
        cudaDeviceSynchronize();
        int wrong = 0;
        for (unsigned i = 0; i < block.x * block.y * block.z; i++) wrong += out[i] != int(i ^ 17);
        printf("%d ", wrong);
    }
}
