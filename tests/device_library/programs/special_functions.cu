// The functions that OpenCL lacks, against the host's in `long double`. Prints each that is too far
// off.
#include <cmath>
#include <cstdio>
#include <limits>

constexpr int count = 2000, functions = 15;

// `p` lies in (0, 1) and is often tiny, `u` in (-1, 1), and `x` in (0, 60).
#define KERNEL(T, f) \
    __global__ void compute(const T* in, T* out) { \
        int i = blockIdx.x * blockDim.x + threadIdx.x; \
        T p = in[3 * i], u = in[3 * i + 1], x = in[3 * i + 2]; \
        T results[] = {erfinv##f(u), erfcinv##f(p), erfcinv##f(1 + u), normcdfinv##f(p), \
                       normcdf##f(12 * u), erfcx##f(x), erfcx##f(8 * u), cyl_bessel_i0##f(x), \
                       cyl_bessel_i1##f(-x), j0##f(x), j1##f(-x), y0##f(x), y1##f(x), \
                       jn##f(i % 40, x), yn##f(i % 4, x)}; \
        for (int k = 0; k < functions; k++) out[functions * i + k] = results[k]; \
    }

KERNEL(float, f)
KERNEL(double, )

typedef long double Exact;

// The `x` at which a rising function reaches a value, by bisection.
template <class Function>
Exact inverse(Function function, Exact value) {
    Exact low = -40, high = 40;
    for (int i = 0; i < 100; i++)
        (function((low + high) / 2) < value ? low : high) = (low + high) / 2;
    return low;
}

template <class T>
void compare() {
    T *in, *out;
    cudaMallocManaged(&in, 3 * count * sizeof(T));
    cudaMallocManaged(&out, functions * count * sizeof(T));
    for (int i = 0; i < count; i++) {
        Exact fraction = (i + 0.5l) / count;
        in[3 * i] = i % 2 ? fraction : std::pow((Exact)std::numeric_limits<T>::min(), fraction);
        in[3 * i + 1] = 2 * fraction - 1;
        in[3 * i + 2] = 60 * fraction * fraction;
    }
    compute<<<count / 100, 100>>>(in, out);
    cudaDeviceSynchronize();
    auto cdf = [](Exact x) { return erfcl(-x / sqrtl(2)) / 2; };
    auto erfcx = [](Exact x) { return expl(x * x) * erfcl(x); };
    auto erfcinv = [](Exact y) { return -inverse([](Exact x) { return erfcl(-x); }, y); };
    for (int i = 0; i < count; i++) {
        T p = in[3 * i], u = in[3 * i + 1], x = in[3 * i + 2];
        Exact expected[] = {inverse(erfl, u), erfcinv(p), erfcinv(1 + u), inverse(cdf, p),
                            cdf(12 * u), erfcx(x), erfcx(8 * u), std::cyl_bessel_il(0, x),
                            -std::cyl_bessel_il(1, x), j0l(x), j1l(-x), y0l(x), y1l(x),
                            jnl(i % 40, x), ynl(i % 4, x)};
        for (int k = 0; k < functions; k++) {
            // Functions that oscillate are held to an absolute error.
            Exact size = std::fmax(std::fabs(expected[k]), k >= 9 ? 1 : 0);
            Exact error = std::fabs(out[functions * i + k] - expected[k]) / size /
                          std::numeric_limits<T>::epsilon();
            if (!(error <= 12))
                printf("function %d of %zu bytes at %d: %.1Lf ulp\n", k, sizeof(T), i, error);
        }
    }
}

int main() {
    compare<float>();
    compare<double>();
    puts(cudaGetErrorName(cudaGetLastError()));
}
