// Doubles that only the device sees, which `--fp64 demote` can make floats.
#include <cfloat>

typedef double real;
#define HALF 0.5
struct Complex { double re, im; };
__constant__ const double weights[2] = {0.25, 4};

__device__ real norm(Complex z) { return sqrt(z.re * z.re + z.im * z.im); }

__global__ void compute(float* out, double scale) {
    __shared__ double partial[2];
    double whole, least = DBL_MAX;
    for (int i = 0; i < 2; i++) partial[i] = weights[i] * scale, least = fmin(least, partial[i]);
    out[0] = norm({3, 4}) * HALF;
    out[1] = least;
    out[2] = modf(partial[1] + 0.125, &whole) + whole;
    out[3] = sizeof(partial) + sizeof(Complex);
    out[4] = __double_as_longlong(scale) == 0xC004000000000000;
    out[5] = __longlong_as_double(0x3FF8000000000000);
}
