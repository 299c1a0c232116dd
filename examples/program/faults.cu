// Three faults that a GPU may hide, and `oclgrind --data-races` finds.
#include <cstdio>

__global__ void fill(int* values, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index <= count) values[index] = index;
}

__global__ void swap(int* values) {
    __shared__ int pair[2];
    pair[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = pair[1 - threadIdx.x];
}

__global__ void read_first(int** rows, int* first) { *first = rows[0][0]; }

int main() {
    int *values, *freed, **rows;
    cudaMalloc(&values, 10 * sizeof(int));
    cudaMalloc(&freed, sizeof(int));
    cudaMalloc(&rows, sizeof(int*));
    cudaMemcpy(rows, &freed, sizeof freed, cudaMemcpyHostToDevice);
    cudaFree(freed);

    fill<<<1, 32>>>(values, 10);
    swap<<<1, 2>>>(values);
    read_first<<<1, 1>>>(rows, values);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
