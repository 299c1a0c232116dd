// CUDA's qualifiers of functions and variables.
#include "expect.cuh"

#define WIDTH 8

__device__ int table[4] = {10, 20, 30};
__device__ int* cursor = &table[1];
__managed__ float gain = 1.5f;
__constant__ short weights[3] = {1, -2, 3};
__constant__ const char letters[] = "abc";
__shared__ int everywhere[WIDTH];

__host__ void for_the_host() { throw 1; }
void also_for_the_host() { for_the_host(); }
__host__ __device__ int both(int x) { return x + 1; }
static __forceinline__ __device__ int inlined(const int* __restrict__ p) { return *p; }
__noinline__ __device__ int outlined(int x) { return 2 * x; }

__device__ int mirrored(int value) {
    __shared__ int slots[WIDTH];
    slots[threadIdx.x] = value;
    __syncthreads();
    return slots[WIDTH - 1 - threadIdx.x];
}

extern "C" __global__ void __launch_bounds__(WIDTH) variables(int one) {
    EXPECT(table[2 * one] == 30 && table[3] == 0 && *cursor == 20 && gain == 1.5f);
    EXPECT(weights[one] == -2 && letters[2 * one] == 'c' && sizeof letters == 4);
    int t = threadIdx.x, mine = both(t);
    everywhere[t] = outlined(t);
    EXPECT(mirrored(t) == 7 - t);
    EXPECT(inlined(&mine) + inlined(table) + inlined(everywhere + (t ^ one)) == t + 11 + 2 * (t ^ 1));
}

__device__ char* tail() {
    extern __shared__ char bytes[];
    return bytes + 96;
}

__global__ void carved(int one) {
    extern __shared__ double wide[];
    int* numbers = (int*)&wide[WIDTH];
    int t = threadIdx.x, other = t ^ one;
    wide[t] = t / 2.0, numbers[t] = -t, tail()[t] = 'a' + t;
    __syncthreads();
    EXPECT(wide[other] == other / 2.0 && numbers[other] == -other);
    EXPECT(((char*)(numbers + WIDTH))[other] == 'a' + other);
}

// The spellings of early CUDA.
__device__ legacy[2] = {7, 8};

__device__ int pointee(__shared__ int* p) { return *p; }

__global__ void early(int one) {
    __local__ int mine;
    __shared__ int ours[WIDTH];
    mine = threadIdx.x;
    ours[mine] = legacy[one] + mine;
    __syncthreads();
    __shared__ int* neighbour = &ours[mine ^ 1];
    EXPECT(mine == threadIdx.x && pointee(neighbour) == 8 + (mine ^ 1));
}

__global__ void punning(int one) {
    __shared__ float reals[WIDTH];
    float* real = &reals[threadIdx.x];
    *real = 1;
    *(unsigned*)real += one << 23;
    EXPECT(*real == 2);
}
