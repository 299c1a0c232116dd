// A template's arguments keep their names. Each thread computes TM rows of one column of the product.

template <int BM, int BN, int BK, int TM>
__global__ void __launch_bounds__(BM * BN / TM)
multiply(const float* a, const float* b, float* product, int n) {
    static_assert(BM * BK == BM * BN / TM && BK * BN == BM * BN / TM, "one load for each thread");
    __shared__ float a_tile[BM][BK];
    __shared__ float b_tile[BK][BN];
    int t = threadIdx.x, row = t / BN * TM, column = t % BN;
    a += blockIdx.y * BM * n;
    b += blockIdx.x * BN;
    product += blockIdx.y * BM * n + blockIdx.x * BN;

    float sums[TM] = {};
    for (int start = 0; start < n; start += BK) {
        a_tile[t / BK][t % BK] = a[t / BK * n + t % BK];
        b_tile[t / BN][column] = b[t / BN * n + column];
        __syncthreads();
        a += BK;
        b += BK * n;

        for (int k = 0; k < BK; k++)
            for (int i = 0; i < TM; i++) sums[i] += a_tile[row + i][k] * b_tile[k][column];
        __syncthreads();
    }
    for (int i = 0; i < TM; i++) product[(row + i) * n + column] = sums[i];
}

template __global__ void multiply<64, 64, 8, 8>(const float*, const float*, float*, int);
