// Small tables that each thread reads at a place of its own, declared in each usual way.
#include "bench.h"

#define FOUR(n) (n) * 77 % 251, (n)*31 % 241, (n)*59 % 239, (n)*13 % 233
#define SIXTEEN(n) FOUR(n + 1), FOUR(n + 2), FOUR(n + 3), FOUR(n + 4)
#define SIXTY_FOUR(n) SIXTEEN(n), SIXTEEN(n + 4), SIXTEEN(n + 8), SIXTEEN(n + 12)
#define TABLE \
    { SIXTY_FOUR(0), SIXTY_FOUR(16), SIXTY_FOUR(32), SIXTY_FOUR(48) }

__device__ const unsigned in_device[256] = TABLE;
__constant__ unsigned in_constant[256] = TABLE;

struct Device {
    static __device__ unsigned at(unsigned i) { return in_device[i]; }
};
struct Constant {
    static __device__ unsigned at(unsigned i) { return in_constant[i]; }
};
struct Static {
    static __device__ unsigned at(unsigned i) {
        static const unsigned table[256] = TABLE;
        return table[i];
    }
};
struct Local {
    static __device__ unsigned at(unsigned i) {
        const unsigned table[16] = {SIXTEEN(0)};
        return table[i % 16];
    }
};

template <class Table>
__global__ void substitute(unsigned* out, const unsigned* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned x = in[i];
    for (int round = 0; round < 16; round++) x = x * 5 + Table::at(x >> 8 & 255);
    out[i] = x >> 8;
}

int main() {
    const int count = scaled(1 << 22), blocks = count / 256;
    unsigned *in = uniform<unsigned>(count, 0, 4e9), *out = zeros<unsigned>(count);
    measure("lookup_device", out, count, [&] { substitute<Device><<<blocks, 256>>>(out, in); });
    measure("lookup_constant", out, count, [&] { substitute<Constant><<<blocks, 256>>>(out, in); });
    measure("lookup_static", out, count, [&] { substitute<Static><<<blocks, 256>>>(out, in); });
    measure("lookup_local", out, count, [&] { substitute<Local><<<blocks, 256>>>(out, in); });
}
