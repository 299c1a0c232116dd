// The maths library in both precisions, division, and plain arithmetic in a divergent loop.
#include "bench.h"

template <class Function, class T>
__global__ void sum_of(T* out, const T* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T x = in[i], sum = 0;
    for (int k = 0; k < 16; k++, x += T(0.125)) sum += Function::of(x);
    out[i] = sum;
}

#define FUNCTION(Name, expression)    \
    struct Name {                     \
        template <class T>            \
        static __device__ T of(T x) { \
            return expression;        \
        }                             \
    };

FUNCTION(Division, 1 / x + x / (x + 3) + sqrt(x) + rsqrt(x))
FUNCTION(Exponentials, exp(-x) + log(x) + exp2(x) + log1p(x))
FUNCTION(Trigonometry, 4 + sin(x) + cos(2 * x) + atan2(x, T(2)))
FUNCTION(Powers, pow(x, T(1.7)) + pow(x, T(2)) + cbrt(x))
FUNCTION(Activations, tanh(x) + erf(x) + fmax(x, T(1)))
FUNCTION(Rounding, floor(x) + round(3 * x) + fmod(x, T(0.75)) + T(int(5 * x)) + T((unsigned char)x))

__global__ void mandelbrot(int* out, int width, int height, int limit) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;
    float real = 3.0f * column / width - 2, imaginary = 2.0f * row / height - 1, x = 0, y = 0;
    int steps = 0;
    while (x * x + y * y < 4 && steps < limit) {
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
        steps++;
    }
    out[row * width + column] = steps;
}

template <class Function>
void in_both_precisions(const char* single_name, const char* double_name) {
    static const int count = scaled(1 << 22);
    static float *singles = uniform<float>(count, 0.1, 3), *out = zeros<float>(count);
    static double *doubles = uniform<double>(count, 0.1, 3), *wide = zeros<double>(count);
    measure(single_name, out, count, [] { sum_of<Function><<<count / 256, 256>>>(out, singles); });
    measure(double_name, wide, count,
            [] { sum_of<Function><<<count / 256, 256>>>(wide, doubles); });
}

int main() {
    in_both_precisions<Division>("division", "division_double");
    in_both_precisions<Exponentials>("exponentials", "exponentials_double");
    in_both_precisions<Trigonometry>("trigonometry", "trigonometry_double");
    in_both_precisions<Powers>("powers", "powers_double");
    in_both_precisions<Activations>("activations", "activations_double");
    in_both_precisions<Rounding>("rounding", "rounding_double");

    const int width = 4096, height = scaled(4096);
    int* image = zeros<int>(width * height);
    measure("mandelbrot", image, width * height, [&] {
        mandelbrot<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(image, width, height, 256);
    });
}
