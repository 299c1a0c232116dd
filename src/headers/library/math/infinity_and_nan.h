// Infinity and NaN. CUDA ignores the text that a NaN is made from.

[[cu2cl::opencl("INFINITY"), cu2cl::pure, cu2cl::fold]] float __builtin_inff();
[[cu2cl::opencl("NAN"), cu2cl::pure, cu2cl::fold]] float __cu2cl_nan();

constexpr double __builtin_inf() { return __builtin_inff(); }
constexpr float __builtin_huge_valf() { return __builtin_inff(); }
constexpr double __builtin_huge_val() { return __builtin_inff(); }

constexpr float __builtin_nanf(const char*) { return __cu2cl_nan(); }
constexpr double __builtin_nan(const char*) { return __cu2cl_nan(); }
constexpr float nanf(const char*) { return __cu2cl_nan(); }
constexpr double nan(const char*) { return __cu2cl_nan(); }

namespace std {
using ::nan;
using ::nanf;
}
