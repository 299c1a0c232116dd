// A reduction over any type and operation. Each instance becomes a kernel of its own.

struct Sum {
    template <class T> __device__ T operator()(T a, T b) const { return a + b; }
};

struct Max {
    template <class T> __device__ T operator()(T a, T b) const { return a > b ? a : b; }
};

// Leaves one result for each block.
template <class T, class Operation, int Threads>
__global__ void reduce(const T* in, T* out, int n, T identity) {
    __shared__ T partial[Threads];
    Operation combine;
    int t = threadIdx.x;

    T mine = identity;
    for (int i = blockIdx.x * Threads + t; i < n; i += gridDim.x * Threads)
        mine = combine(mine, in[i]);
    partial[t] = mine;
    __syncthreads();

    for (int stride = Threads / 2; stride > 0; stride /= 2) {
        if (t < stride) partial[t] = combine(partial[t], partial[t + stride]);
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}

template __global__ void reduce<float, Sum, 256>(const float*, float*, int, float);
template __global__ void reduce<int, Max, 128>(const int*, int*, int, int);
