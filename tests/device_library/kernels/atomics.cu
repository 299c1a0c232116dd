#include <cuda_bf16.h>

#include "check.h"

struct Cells {
    unsigned long long wide;
    long long least;
    double precise;
    float real;
    unsigned up, down;
    half2 pair;
    half halves[2];
    nv_bfloat16 brain[2];
    unsigned short swapped[2];
};

__device__ Cells device_cells;

__device__ void contend(Cells* cells, int t) {
    atomicAdd(&cells->wide, 1ull << 32);
    atomicMin_block(&cells->least, -5000000000ll * t);
    atomicAdd(&cells->precise, 1e10 + t);
    atomicAdd_system(&cells->real, 0.25f);
    atomicInc(&cells->up, 9);
    atomicDec(&cells->down, 9);
    atomicAdd(&cells->pair, __floats2half2_rn(1, -2));
    atomicAdd(&cells->halves[t % 2], half(1 + t % 2));
    atomicAdd(&cells->brain[1], nv_bfloat16(2));
    atomicCAS(&cells->swapped[t % 2], (unsigned short)0, (unsigned short)(7 + t % 2));
}

__device__ void verify(int* failed, const Cells* cells) {
    CHECK(cells->wide == 64ull << 32 && cells->least == -315000000000);
    CHECK(cells->precise == 64e10 + 2016 && cells->real == 16);
    CHECK(cells->up == 4 && cells->down == 6);
    CHECK(__low2float(cells->pair) == 64 && __high2float(cells->pair) == -128);
    CHECK((float)cells->halves[0] == 32 && (float)cells->halves[1] == 64);
    CHECK((float)cells->brain[0] == 0 && (float)cells->brain[1] == 128);
    CHECK(cells->swapped[0] == 7 && cells->swapped[1] == 8);
}

// This one runs as 64 threads.
__global__ void check(int* failed) {
    __shared__ Cells shared_cells;
    if (threadIdx.x == 0) shared_cells = device_cells;
    __syncthreads();
    contend(&shared_cells, threadIdx.x);
    contend(&device_cells, threadIdx.x);
    __threadfence();
    __syncthreads();
    if (threadIdx.x != 0) return;
    verify(failed, &shared_cells);
    verify(failed, &device_cells);
    CHECK(__isShared(&shared_cells) && __isGlobal(&device_cells) && !__isGlobal(&shared_cells));
    CHECK(__ldg(&device_cells.up) == 4 && __ldcg(&device_cells.real) == 16);
}
