// flags: --resumable
__device__ void meet() { __syncthreads(); }

__global__ void rotate(int* data) {
    int next = data[threadIdx.x + 1], pair[2] = {next, -next};
    meet();
    data[threadIdx.x] = pair[next & 1];
}
