// Names that OpenCL C has a use for, and names that meet only once C++ has become C.
#include "expect.cuh"

#define sum 3
#define aligned 4

typedef unsigned int uint;
typedef short quad;
struct sampler_t { int read_only, read_only_, kernel; };
struct alignas(16) stat { int value; };
enum { CLK_LOCAL_MEM_FENCE = 40, MAXFLOAT_ = 41 };
const float scale = 2.5f;
const int count = 6;

__device__ int stat(int x) { return x + 1; }
__device__ int dot(int2 a, int2 b) { return a.x * b.y; }
__device__ int barrier(int height) { return height + CLK_LOCAL_MEM_FENCE; }
__device__ int get_local_id(int offset) { return threadIdx.x + offset; }
__device__ float scaled(float scale, int count) { return scale * ::scale + count * ::count; }

namespace a { __device__ int b() { return 1; } }
__device__ int a_b() { return 2; }

__global__ void kernel(int one) {
    int global = one, local = 2, constant = 3, half = 4, restrict = 5, uchar = 6, local_ = 7;
    EXPECT(global + local + constant + half + restrict + uchar + local_ == 28);
    sampler_t sampler = {1, 2, 3 * one};
    EXPECT(sampler.read_only * 100 + sampler.read_only_ * 10 + sampler.kernel == 123);
    EXPECT(dot(make_int2(2, 3), make_int2(4, 5)) == 10 && barrier(one) == 41);
    EXPECT(get_local_id(one) == threadIdx.x + 1 && a::b() + 10 * a_b() == 21);
    struct stat status = {stat(one)};
    quad small = sum * aligned;
    EXPECT(status.value == 2 && small == 12 && scaled(2, one) == 11);
    goto generic;
generic:
    int größe = one, a$b = 2;
    EXPECT(größe + a$b == 3);
}

__global__ void main_(int one) {
    // These hide the OpenCL functions that CUDA's are written with.
    float sqrt = 9 * one, fmax = sqrtf(sqrt), step = fmaxf(fmax, 1);
    int popcount = __popc(7 * one);
    EXPECT(step == 3 && popcount == 3);
    int x = one;
    {
        int y = x, x = y + 1;
        EXPECT(x == 2);
    }
    int a_b = a::b() + ::a_b();
    EXPECT(a_b == 3 && x == 1);
}
