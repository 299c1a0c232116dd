// A sparse matrix in compressed rows, held in a struct: products, and a breadth-first search.
#include "bench.h"

struct Matrix {
    int rows;
    const int *starts, *columns;
    const float* values;
};

__global__ void thread_per_row(Matrix m, const float* x, float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m.rows) return;
    float sum = 0;
    for (int k = m.starts[row]; k < m.starts[row + 1]; k++) sum += m.values[k] * x[m.columns[k]];
    y[row] = sum;
}

__global__ void warp_per_row(const Matrix* m, const float* __restrict__ x, float* __restrict__ y) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize, lane = threadIdx.x % warpSize;
    if (row < m->rows) {
        float sum = 0;
        for (int k = m->starts[row] + lane; k < m->starts[row + 1]; k += warpSize)
            sum += m->values[k] * x[m->columns[k]];
        for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
        if (lane == 0) y[row] = sum;
    }
}

__global__ void expand(Matrix graph, int* levels, int level, int* reached) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
    if (node >= graph.rows) return;
    if (node != 0 ? levels[node] != level : level != 0) return;
    for (int k = graph.starts[node]; k < graph.starts[node + 1]; k++) {
        if (atomicCAS(&levels[graph.columns[k]], -1, level + 1) == -1) atomicAdd(reached, 1);
    }
}

int main() {
    const int rows = scaled(1 << 20);
    int entries = 0;
    const int* starts =
        generate(rows + 1, [&](int i) { return i ? entries += 4 + scramble(i) % 40 : 0; });
    const Matrix m = {rows, starts, uniform<int>(entries, 0, rows), uniform<float>(entries, 0, 1)};
    const Matrix* stored = generate(1, [&](int) { return m; });
    float *x = uniform<float>(rows, 0, 1), *y = zeros<float>(rows);
    measure("spmv_threads", y, rows, [&] { thread_per_row<<<rows / 256, 256>>>(m, x, y); });
    measure("spmv_warps", y, rows, [&] { warp_per_row<<<rows / 8, 256>>>(stored, x, y); });

    int *levels = zeros<int>(rows), *reached = zeros<int>(1);
    measure("search", levels, rows, [&] {
        cudaMemsetAsync(levels, 0xff, rows * sizeof(int));
        for (int level = 0; level < 8; level++)
            expand<<<rows / 256, 256>>>(m, levels, level, reached);
    });
}
