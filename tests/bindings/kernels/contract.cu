// One kernel for each part of the kernel contract that bindings must keep to.
#include <assert.h>

struct Empty {};
struct Mixed {
    char tag;
    double weight;
    float3 position;
    int2 pair;
    bool flag;
};
struct __align__(32) Wide {
    int first;
    alignas(8) short second;
};
#pragma pack(push, 1)
struct Packed {
    char tag;
    int value;
};
#pragma pack(pop)
union Either {
    int whole;
    unsigned char bytes[4];
};
struct View {
    int length;
    const int* data;
};

__global__ void values(double* out, Empty, Mixed mixed, Wide wide, Packed packed, Either either,
                       bool flag, size_t size) {
    out[0] = mixed.tag + mixed.weight + mixed.position.z + mixed.pair.y + mixed.flag;
    out[1] = wide.first + wide.second;
    out[2] = packed.value;
    out[3] = either.bytes[1];
    out[4] = flag ? size : 0;
}

// Its names are keywords of Rust or C, or mean something in the bindings.
__global__ void match(int* type, const void* stream, int launch, int self, int module) {
    *type = stream ? -1 : launch + self + module;
}

__global__ void sum(View view, int* out) {
    for (int i = 0; i < view.length; i++) *out += view.data[i];
}

__global__ void __launch_bounds__(8) shape(unsigned* out) {
    extern __shared__ unsigned tile[];
    if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z != 0) return;
    tile[0] = gridDim.x * 100 + gridDim.y * 10 + gridDim.z;
    tile[1] = blockDim.x * 100 + blockDim.y * 10 + blockDim.z;
    out[0] = tile[0];
    out[1] = tile[1];
}

__constant__ int steps[3] = {1, 20};
__device__ int total = 300;

__global__ void advance() { total += steps[0] + steps[1] + steps[2]; }

__device__ int table[3] = {5, 6, 7};
__device__ int* cursor = &table[2];

__global__ void follow(int* out) { *out = *cursor--; }

__global__ void gather(int** rows, int* out) { *out = rows[0][1]; }

__global__ void insist(int value) { assert(value > 0); }

__global__ void give_up() { __trap(); }
