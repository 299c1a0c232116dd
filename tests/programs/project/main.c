#include <cuda_runtime.h>
#include <stdio.h>

#include "scale.h"

int main(void) {
    int2 pair = make_int2(1, 2);
    int* data;
    cudaMalloc((void**)&data, sizeof pair);
    cudaMemcpy(data, &pair, sizeof pair, cudaMemcpyHostToDevice);
    scale(data, 2);
    shift(data, 2);
    cudaMemcpy(&pair, data, sizeof pair, cudaMemcpyDeviceToHost);
    printf("%d %d %s\n", pair.x, pair.y, cudaGetErrorName(cudaGetLastError()));
    return 0;
}
