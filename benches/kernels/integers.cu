// Integer work: shifts by variable counts, wide products, division, bit tricks and packed bytes.
#include "bench.h"

__device__ uint64_t rotate_left(uint64_t x, int count) { return x << count | x >> (64 - count); }
__device__ uint32_t rotate_right(uint32_t x, uint32_t count) {
    return x >> count | x << (32 - count);
}

__global__ void hash(unsigned* out, const unsigned* in, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t a = in[i], b = i;
    for (int round = 0; round < rounds; round++) {
        a = rotate_left(a ^ b, 27) * 0x9e3779b97f4a7c15 + round;
        b = rotate_left(b + a, 1 + (a >> 59)) ^ a >> (b >> 58);
        b += rotate_right(a, 1 + (uint32_t(b) >> 28));
    }
    out[i] = (a ^ b) >> 40;
}

__global__ void modular(unsigned* out, const unsigned* in, unsigned modulus, int divisor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long x = in[i];
    for (int round = 0; round < 16; round++) {
        x = (x * x + __umul64hi(x << 30, x << 29)) % modulus;
        x += int(x >> 1) / divisor + __umulhi(x, 0x9e3779b9) % 1000;
    }
    out[i] = x >> 8;
}

__global__ void bit_tricks(unsigned* out, const unsigned* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned x = in[i], y = i;
    for (int round = 0; round < 32; round++) {
        x += __ffs(y) + __clz(x) + __popc(x ^ y) + __mul24(x, y);
        y ^= __funnelshift_l(x, y, x) + __byte_perm(x, y, 0x5140) + __brev(x) + __sad(x, y, 1);
    }
    out[i] = (x ^ y) >> 8;
}

__global__ void packed_bytes(unsigned* out, const unsigned* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    unsigned x = in[i];
    for (int k = 1; k <= 32; k++) {
        unsigned y = in[i + k];
        sum = __dp4a(int(__vsubss4(y & 0x0f0f0f0f, 0x08080808)), int(x), sum) + __vsadu4(x, y);
        x ^= __vcmpeq4(x, y) + __vadd4(x, y);
    }
    out[i] = sum & 0xffffff;
}

int main() {
    const int count = scaled(1 << 22), blocks = count / 256;
    unsigned *in = uniform<unsigned>(count + 32, 0, 4e9), *out = zeros<unsigned>(count);
    measure("hash", out, count, [&] { hash<<<blocks, 256>>>(out, in, 64); });
    measure("modular", out, count, [&] { modular<<<blocks, 256>>>(out, in, 1000000007, 77); });
    measure("bit_tricks", out, count, [&] { bit_tricks<<<blocks, 256>>>(out, in); });
    measure("packed_bytes", out, count, [&] { packed_bytes<<<blocks, 256>>>(out, in); });
}
