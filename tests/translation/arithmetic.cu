// C++'s conversions and literals, where OpenCL C's differ or could be mistaken for them.
#include <climits>
#include <cmath>

#include "expect.cuh"

enum Small : unsigned char { LOW = 200, HIGH = 255 };
enum class Wide : long long { FAR = 1LL << 40 };
enum Plain { MINUS = -1, ZERO, BIG = 1 << 20 };

__device__ int kind(int) { return 1; }
__device__ int kind(unsigned) { return 2; }
__device__ int kind(float) { return 3; }
__device__ int kind(const int*) { return 4; }

__global__ void indices(int one) {
    // The built-in indices are unsigned and have 32 bits.
    long long below = threadIdx.x - 8;
    EXPECT(below >= 4294967288LL && below <= 4294967295LL);
    EXPECT(threadIdx.x - 8 > 100 && (threadIdx.x - 8) / 2 < 2147483648u);
    EXPECT(!(threadIdx.x > -one) && ~threadIdx.x >> 31 == 1);
    int global = blockIdx.x * blockDim.x + threadIdx.x;
    EXPECT(global / 8 == blockIdx.x && global % 8 == threadIdx.x);
    float wrapped = blockIdx.x * blockDim.x + threadIdx.x - 16;
    EXPECT(wrapped == 4294967296.0f);
    EXPECT(gridDim.x * gridDim.y * gridDim.z == 2 && blockDim.y == 1 && blockIdx.z == 0);
    dim3 shape = blockDim;
    uint3 place = threadIdx;
    EXPECT(shape.x == 8 && place.x == threadIdx.x && kind(threadIdx.x) == 2);
}

__global__ void integers(int one) {
    unsigned char byte = 250 * one;
    byte += 10;
    short narrow = 40000 * one;
    EXPECT(byte == 4 && narrow == -25536 && (signed char)(200 * one) == -56);
    EXPECT(-2147483647 - one == INT_MIN && - -one == 1 && 0xffffffff + one == 0);
    EXPECT((1LL << 40) * one == 1099511627776 && sizeof(long) == 8 && sizeof(size_t) == 8);
    EXPECT(sizeof(int) - 5 * one > 4294967296u && sizeof(bool) == 1 && sizeof(void*) == 8);
    EXPECT(-7 * one / 2 == -3 && -7 * one % 2 == -1 && -8 * one >> 1 == -4);
    EXPECT('a' + one == 'b' && '\377' * one == -1 && '\'' == 39 && 017 == 15 && 0b101 == 5);
    bool flag = 256 * one;
    flag += flag;
    EXPECT(flag == 1 && flag + flag == 2 && (bool)(0.5f * one) && !(bool)nullptr);
    EXPECT(LOW + HIGH * one == 455 && sizeof(Small) == 1 && MINUS < ZERO);
    EXPECT(static_cast<long long>(Wide::FAR) / BIG == BIG * one);
    EXPECT(kind(one) + kind(1u) * 10 + kind(1.0f) * 100 + kind(&one) * 1000 == 4321);
    EXPECT(min(-one, 1u) == 1 && max(-one, 1) == 1 && abs(-one) - 2 < 0);
    EXPECT(__clz(byte) == 29 && __popc(narrow) == 21 && __float_as_int(__int_as_float(byte)) == 4);
    EXPECT(__popc(255 * one) == 8 && __clz(one) == 31 && __mul24(3, -one) == -3);
}

__global__ void floats(int one) {
    float third = one / 3.0f, tiny = 1e-45f;
    EXPECT(__float_as_uint(third) == 0x3eaaaaab && __float_as_uint(tiny) == 1);
    EXPECT(0.1f * one != 0.1 && (float)0.1 == 0.1f && 0x1.8p1f == 3 * one);
    EXPECT((third ? 1 : 2) == 1 && (third - third ? 1 : 2) == 2 && !(third - third));
    EXPECT(16777217 * one == 16777216.0f && 16777217 * one != 16777216.0);
    EXPECT((int)(-2.75f * one) == -2 && one / 2 * 2.0f == 0 && 1 / (-0.0f * one) == -INFINITY);
    int scaled = 7 * one;
    scaled *= 0.5f;
    EXPECT(scaled == 3);
    EXPECT(sqrtf(16.0f * one) == 4 && std::fabs(-2.5 * one) == 2.5 && floor(-0.5f * one) == -1);
}

__device__ int next(int* counter) { return ++*counter; }

__global__ void order(int one) {
    int counter = one, values[8] = {};
    values[next(&counter)] = next(&counter);
    EXPECT(values[3] == 2);
    EXPECT((next(&counter) << next(&counter)) == 128);
    int list[] = {next(&counter), next(&counter)};
    EXPECT(list[0] == 6 && list[1] == 7);
    EXPECT((one || next(&counter)) && !(!one && next(&counter)) && counter == 7);
    int a = 0, b = 0;
    (one ? a : b) = (counter++, 5);
    EXPECT(a == 5 && b == 0 && counter == 8);
    counter += 0.5f * next(&counter);
    values[next(&b)] += 2.5f;
    EXPECT(counter == 13 && b == 1 && values[1] == 2);
}

// NVIDIA's hardware shifts every bit out when the count is too large.
__global__ void wide_shifts(int one) {
    unsigned words[3] = {1, 2, ~0u};
    int at = 0, count = 32 * one, grown = one;
    EXPECT((1u << count) - 1 == ~0u && -8 * one >> count == -1);
    words[at++] <<= count;
    (words + 1)[next(&at) - 1] >>= count + 1;
    EXPECT(at == 2 && words[0] == 0 && words[1] == 2 && words[2] == 0);
    grown <<= next(&grown);
    EXPECT(grown == 8);
}
