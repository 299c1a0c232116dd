// One `extern __shared__` buffer carved into three arrays.

// Each block sorts its keys by counting the smaller ones, and moves their values along.
// Launch with 9 bytes of shared memory for each thread.
__global__ void rank_sort(int* keys, float* values) {
    extern __shared__ int buffer[];
    int n = blockDim.x;
    int* block_keys = buffer;
    float* block_values = (float*)&block_keys[n];
    unsigned char* order = (unsigned char*)&block_values[n];

    int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
    block_keys[t] = keys[i];
    block_values[t] = values[i];
    __syncthreads();

    int rank = 0;
    for (int j = 0; j < n; j++)
        if (block_keys[j] < block_keys[t] || (block_keys[j] == block_keys[t] && j < t)) rank++;
    order[rank] = t;
    __syncthreads();

    keys[i] = block_keys[order[t]];
    values[i] = block_values[order[t]];
}
