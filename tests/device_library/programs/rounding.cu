// Directed rounding against the host's processor, and half against the host's compiler, on seeded
// values that are often subnormal, extreme or nearly equal. Prints each difference.
#include <cuda_fp16.h>

#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>

constexpr int count = 20000, operations = 6;

#define ALL(prefix, fused, mode) \
    *out++ = prefix##add_##mode(x, y), *out++ = prefix##sub_##mode(x, y); \
    *out++ = prefix##mul_##mode(x, y), *out++ = prefix##div_##mode(x, y); \
    *out++ = prefix##sqrt_##mode(x), *out++ = fused##_##mode(x, y, z);

#define KERNEL(T, prefix, fused) \
    __global__ void compute(const T* in, T* out) { \
        int i = blockIdx.x * blockDim.x + threadIdx.x; \
        T x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2]; \
        out += 3 * operations * i; \
        ALL(prefix, fused, rz) ALL(prefix, fused, ru) ALL(prefix, fused, rd) \
    }

KERNEL(float, __f, __fmaf)
KERNEL(double, __d, __fma)

template <class T>
bool same(T a, T b) { return std::isnan(a) ? std::isnan(b) : std::memcmp(&a, &b, sizeof a) == 0; }

template <class T>
void compare_directions() {
    using Limits = std::numeric_limits<T>;
    std::mt19937_64 random(1);
    const T edges[] = {
        0, 1, 3, Limits::max(), Limits::min(), Limits::denorm_min(), Limits::infinity()};
    T *in, *out;
    cudaMallocManaged(&in, 3 * count * sizeof(T));
    cudaMallocManaged(&out, 3 * operations * count * sizeof(T));
    for (int i = 0; i < 3 * count; i++) {
        unsigned long long bits = random();
        std::memcpy(&in[i], &bits, sizeof(T));
        if (random() % 2) in[i] = std::ldexp(T(bits), int(random() % 8) - 64);
        if (random() % 5 == 0) in[i] = random() % 2 ? edges[random() % 7] : -edges[random() % 7];
        if (i % 3 == 2 && random() % 3 == 0) in[i] = -in[i - 1] * in[i - 2];
    }
    compute<<<count / 100, 100>>>(in, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < count; i++) {
        for (int mode : {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}) {
            volatile T x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];
            std::fesetround(mode);
            volatile T expected[] = {x + y, x - y, x * y, x / y, std::sqrt(x), std::fma(x, y, z)};
            std::fesetround(FE_TONEAREST);
            for (int k = 0; k < operations; k++, out++) {
                if (!same<T>(*out, expected[k]))
                    printf("%d of %a %a %a: %a, not %a\n", k, x, y, z, *out, expected[k]);
            }
        }
    }
}

__global__ void compute_halves(const half* others, half* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    half x = __ushort_as_half(i), y = others[i], z = others[i ^ 1];
    out += 4 * i;
    out[0] = x + y, out[1] = x * y, out[2] = x / y, out[3] = __hfma(x, y, z);
}

long double value_of(unsigned short bits) {
    int exponent = bits >> 10 & 31, mantissa = bits & 1023;
    long double magnitude =
        exponent ? std::ldexp(1024 + mantissa, exponent - 25) : std::ldexp(mantissa, -24);
    if (exponent == 31) magnitude = mantissa ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

long double nearest_half(long double x) {
    if (!std::isfinite(x) || x == 0) return x;
    int last_place = std::max(std::ilogb(x) - 10, -24);
    x = std::ldexp(std::rint(std::ldexp(x, -last_place)), last_place);
    return std::fabs(x) > 65504 ? x * INFINITY : x;
}

void compare_halves() {
    std::mt19937 random(2);
    unsigned short *others, *out;
    cudaMallocManaged(&others, 65536 * 2);
    cudaMallocManaged(&out, 4 * 65536 * 2);
    for (int i = 0; i < 65536; i++) others[i] = random();
    compute_halves<<<512, 128>>>((half*)others, (half*)out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 65536; i++) {
        long double x = value_of(i), y = value_of(others[i]), z = value_of(others[i ^ 1]);
        for (long double exact : {x + y, x * y, x / y, x * y + z}) {
            double actual = value_of(*out++), expected = nearest_half(exact);
            if (!same(actual, expected)) printf("half %La: %a, not %a\n", exact, actual, expected);
        }
    }
}

int main() {
    compare_directions<float>();
    compare_directions<double>();
    compare_halves();
    puts(cudaGetErrorName(cudaGetLastError()));
}
