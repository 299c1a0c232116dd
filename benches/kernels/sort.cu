// Sorting within a block, a warp and a thread.
#include "bench.h"

__global__ void bitonic(unsigned* out, const unsigned* in) {
    extern __shared__ unsigned keys[];
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    keys[t] = in[i];
    __syncthreads();
    for (unsigned run = 2; run <= blockDim.x; run *= 2) {
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            unsigned other = t ^ gap;
            if (other > t && (keys[t] > keys[other]) == ((t & run) == 0)) {
                unsigned key = keys[t];
                keys[t] = keys[other];
                keys[other] = key;
            }
            __syncthreads();
        }
    }
    out[i] = keys[t];
}

__global__ void radix(unsigned* out, const unsigned* in, int count, int bits) {
    __shared__ unsigned keys[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
    if (i >= count) return;
    unsigned key = in[i];
    for (int bit = 0; bit < bits; bit++) {
        bool is_set = key >> bit & 1;
        unsigned ones = __ballot_sync(~0u, is_set), below = (1u << lane) - 1;
        int place = is_set ? __popc(~ones) + __popc(ones & below) : __popc(~ones & below);
        keys[threadIdx.x - lane + place] = key;
        __syncwarp();
        key = keys[threadIdx.x];
        __syncwarp();
    }
    out[i] = key;
}

// The array is indexed at run time, so it cannot stay in registers.
__global__ void median(unsigned* out, const unsigned* in, int window) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sorted[32];
    for (int k = 0; k < window; k++) {
        unsigned key = in[i + k];
        int place = k;
        for (; place > 0 && sorted[place - 1] > key; place--) sorted[place] = sorted[place - 1];
        sorted[place] = key;
    }
    out[i] = sorted[window / 2];
}

int main() {
    const int count = scaled(1 << 23);
    unsigned *in = uniform<unsigned>(count + 32, 0, 1 << 24), *out = zeros<unsigned>(count);
    measure("sort_bitonic", out, count, [&] { bitonic<<<count / 512, 512, 2048>>>(out, in); });
    measure("sort_radix", out, count, [&] { radix<<<count / 256, 256>>>(out, in, count, 24); });
    measure("median", out, count, [&] { median<<<count / 256, 256>>>(out, in, 15); });
}
