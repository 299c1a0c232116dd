#pragma once

struct Box {
    int width, height;
    __device__ Box(int width, int height);
    __device__ int area() const;
};
typedef struct { const int* values; int count; } View;

extern __constant__ int scale;
extern __device__ int calls;
__device__ int total(View view);
template <class T> __device__ T doubled(T value) { return 2 * value; }
__global__ void count_call();
void set_offset(int offset);
