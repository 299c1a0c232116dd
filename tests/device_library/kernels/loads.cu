// Loads that are moved or may be: those of `__ldg`, of fixed tables, and of components among stores.
#include <cuda_fp16.h>

#include "check.h"

__device__ signed char bytes[2] = {1, -2};
__device__ short shorts[2] = {3, -4};
__device__ long long longs[2] = {5, -6};
__device__ double reals[2] = {7, -8};
__device__ char4 quads[2] = {{}, {1, 2, 3, -4}};
__device__ float2 pairs[2] = {{}, {9, 10}};
__device__ double2 wide[2] = {{}, {11, 12}};
__device__ unsigned short half_bits = 0x3c00;
__device__ int4 cells[2] = {{1, 2, 3, 4}, {0, 0, 0, 0}};

constexpr short squares[2][8] = {{0, 1, 4, 9, 16, 25, 36, 49}, {0, -1, -4, -9, -16, -25, -36, -49}};

__device__ float power_of_two(int exponent) {
    static const float powers[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    return powers[exponent] + (&powers[exponent])[0];
}

__global__ void check(int* failed) {
    const int one = hidden(1);
    CHECK(__ldg(bytes + one) == -2 && __ldg(shorts + one) == -4 && __ldg(longs + one) == -6);
    CHECK(__ldg(reals + one) == -8 && __ldg(quads + one).w == -4 && __ldg(pairs + one).y == 10);
    CHECK(__ldg(wide + one).y == 12 && __half2float(__ldg((const half*)&half_bits)) == 1);
    const int seven = threadIdx.x + 7;
    CHECK(squares[one][seven] == -49 && power_of_two(squares[0][seven - 5]) == 32);

    int4 *to = cells, *from = cells + one - 1, *missing = one ? nullptr : cells;
    switch (one) {
    case 1:
        to->x = from->y;
        to->y = from->x + from->z;
        to->z += from->y + from[to->x - 1].w;
        to->w = missing ? missing->w : from->w + from->z;
    }
    CHECK(cells[0].x == 2 && cells[0].y == 5 && cells[0].z == 8 && cells[0].w == 12);
}
