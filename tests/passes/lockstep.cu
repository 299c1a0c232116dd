__global__ void fold(int* sums) {
    __shared__ volatile int s[32];
    int t = threadIdx.x;
    s[t] += s[t ^ 16];
    sums[t] = s[t];
}
