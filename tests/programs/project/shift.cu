#include "map.cuh"
#include "scale.h"

static __global__ void step(int* data) { data[threadIdx.x] += 100; }

void shift(int* data, int count) {
    step<<<1, count>>>(data);
    increment<<<1, count>>>(data);
}
