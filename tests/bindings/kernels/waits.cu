// Kernels whose threads are to be resumable.

// Each block waits for the one after it, and keeps its shared memory meanwhile.
__global__ void relay(int* turns) {
    extern __shared__ int kept[];
    kept[threadIdx.x] = 10 * blockIdx.x + threadIdx.x;
    __syncthreads();
    if (threadIdx.x != 0) return;
    const int turn = gridDim.x - 1 - blockIdx.x;
    while (atomicAdd(turns, 0) != turn) continue;
    turns[1 + turn] = kept[blockDim.x - 1];
    __threadfence();
    atomicAdd(turns, 1);
}

__global__ void await_flag(int* flag) {
    while (atomicAdd(flag, 0) == 0) continue;
    flag[1] = 7;
}

__global__ void raise_flag(int* flag) { atomicExch(flag, 1); }

__global__ void reverse(int* out) {
    __shared__ int ranks[1024];
    const int rank = threadIdx.y * blockDim.x + threadIdx.x, size = blockDim.x * blockDim.y;
    const int first = (blockIdx.y * gridDim.x + blockIdx.x) * size;
    ranks[rank] = first + rank;
    __syncthreads();
    out[first + rank] = ranks[size - 1 - rank];
}

__global__ void stick() {
    if (threadIdx.x == 0)
        __syncwarp(3);
    else
        __syncthreads();
}
