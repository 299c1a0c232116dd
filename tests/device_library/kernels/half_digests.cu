// For each `half`, a digest of the bits that its operations with others give. Intel's runtime for
// CPUs rounds a fused sum twice, so those here have a factor of one or an addend of zero.
#include <cuda_fp16.h>

#include <initializer_list>

__device__ void add(unsigned& digest, __half value) {
    digest = (digest ^ digest >> 15) * 0x2c1b3c6d + __half_as_ushort(value);
}

__device__ void add(unsigned& digest, __half2 pair) {
    add(digest, pair.x);
    add(digest, pair.y);
}

__global__ void digest(unsigned* digests, unsigned step) {
    const unsigned bits = blockIdx.x * blockDim.x + threadIdx.x;
    const __half a = __ushort_as_half(bits), zero = 0.0f, one = 1.0f;
    unsigned digest = __hisnan(a) ? isnan(__half2float(a)) : __float_as_uint(__half2float(a));
    for (unsigned other = 0; other < 1 << 16; other += step) {
        // Every other turn leaves the round numbers, such as zero and infinity.
        const unsigned near = step > 1 && other / step % 2 ? other + bits % step : other;
        const __half b = __ushort_as_half(near), c = __ushort_as_half(digest >> 8);
        const float real = __uint_as_float(bits << 16 | near);
        for (__half value : {a + b, a - b, a * b, __hfma(a, b, zero), __float2half(real)})
            add(digest, value);
        const __half2 x(a, c), y(b, a), z(b, one), w(zero, a);
        for (__half2 pair : {x + y, x - y, x * y, __hfma2(x, z, w), __hmin2(x, y), __hmax2(x, y),
                             __hmin2_nan(x, y), __hmax2_nan(x, y), __floats2half2_rn(real, -real)})
            add(digest, pair);
    }
    digests[bits] = digest;
}
