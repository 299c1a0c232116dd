#include "shapes.cuh"

__constant__ int scale = 3;
__device__ int calls;
static __device__ int offset;
struct Step { char size; };
static __device__ int step() { return sizeof(Step); }

__device__ Box::Box(int width, int height) : width(width), height(height) {}
__device__ int Box::area() const { return width * height * scale; }

__device__ int total(View view) {
    int sum = offset;
    for (int i = 0; i < view.count; i += step()) sum += doubled(view.values[i]);
    calls++;
    return sum;
}

__global__ void count_call() { calls += 10; }

void set_offset(int value) { cudaMemcpyToSymbol(offset, &value, sizeof value); }
