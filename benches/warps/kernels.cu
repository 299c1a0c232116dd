// Two kernels whose time, on a device without warps, goes on emulating them.
__device__ float warp_sum(float x) {
    for (int bits = 16; bits > 0; bits /= 2) x += __shfl_xor_sync(0xffffffff, x, bits);
    return x;
}

// One sum for each block of 256 threads, which its first warp finishes alone.
__global__ void reduce(float* out, const float* in, int count) {
    __shared__ float of_warp[8];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float sum = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < count / 4; i += gridDim.x * 256) {
        float4 quad = reinterpret_cast<const float4*>(in)[i];
        sum += (quad.x + quad.y) + (quad.z + quad.w);
    }
    sum = warp_sum(sum);
    if (lane == 0) of_warp[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        sum = warp_sum(lane < 8 ? of_warp[lane] : 0);
        if (lane == 0) out[blockIdx.x] = sum;
    }
}

// A warp for each row of 1,024 values.
__global__ void softmax(float* out, const float* in, int count) {
    int start = (blockIdx.x * 8 + threadIdx.x / 32) * 1024 + threadIdx.x % 32;
    if (start >= count) return;
    float top = -INFINITY, sum = 0;
    for (int i = 0; i < 1024; i += 32) top = fmaxf(top, in[start + i]);
    for (int bits = 16; bits > 0; bits /= 2) top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, bits));
    for (int i = 0; i < 1024; i += 32) sum += out[start + i] = expf(in[start + i] - top);
    sum = warp_sum(sum);
    for (int i = 0; i < 1024; i += 32) out[start + i] /= sum;
}
