// flags: --resumable
__global__ void rotate(int* data) {
    int next = data[threadIdx.x + 1];
    __syncthreads();
    data[threadIdx.x] = next;
}
