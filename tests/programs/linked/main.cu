// Uses another file's functions, kernel and variables, and has private names like that file's.
#include <cstdio>

#include "shapes.cuh"

static __device__ int offset;
struct Step { double size; };
static __device__ int step() { return sizeof(Step); }

__global__ void measure(int* out) {
    __shared__ int tile[2];
    tile[0] = 1, tile[1] = 2;
    out[0] = Box(2, 5).area();
    out[1] = total({tile, 2});
    out[2] = doubled(step()) + offset;
}

int main() {
    int *out, seven = 7, thousand = 1000, count = 0;
    cudaMallocManaged(&out, 3 * sizeof(int));
    cudaMemcpyToSymbol(scale, &seven, sizeof seven);
    cudaMemcpyToSymbol(offset, &thousand, sizeof thousand);
    set_offset(100);
    measure<<<1, 1>>>(out);
    count_call<<<1, 1>>>();
    cudaMemcpyFromSymbol(&count, calls, sizeof count);
    cudaDeviceSynchronize();
    std::printf("%d %d %d %d\n", out[0], out[1], out[2], count);
}
