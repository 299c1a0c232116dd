// A program that checks almost nothing. The test knows these lines by their numbers.
#include <cassert>
#include <cstdio>

__global__ void greet(int limit) {
    printf("device\n");
    assert(threadIdx.x < limit);
}

int main() {
    int* data;
    cudaMalloc(&data, 4);
    for (int round = 0; round < 3; round++) greet<<<1, 2000>>>(1);
    cudaMemcpy(data, &data, 8, cudaMemcpyHostToDevice);
    if (cudaMemset(data, 0, 8) != cudaSuccess) printf("checked\n");
    greet<<<1, 1>>>(0);
    printf("host\n");
}
