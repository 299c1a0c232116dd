template <int N> __device__ int count() { return count<N + 1>(); } // limit-exceeded
__global__ void endless(int* out) { *out = count<0>(); }
