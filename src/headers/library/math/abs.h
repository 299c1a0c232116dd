// Absolute values. OpenCL's of an integer is unsigned, where C's is signed.

namespace cu2cl {
[[cu2cl::opencl("abs"), cu2cl::pure, cu2cl::fold]] unsigned unsigned_abs(int);
[[cu2cl::opencl("abs"), cu2cl::pure, cu2cl::fold]] unsigned long unsigned_abs(long);
}  // namespace cu2cl

constexpr int abs(int x) { return (int)cu2cl::unsigned_abs(x); }
constexpr long abs(long x) { return (long)cu2cl::unsigned_abs(x); }
constexpr long long abs(long long x) { return abs((long)x); }
constexpr long labs(long x) { return abs(x); }
constexpr long long llabs(long long x) { return abs(x); }
[[cu2cl::opencl("fabs"), cu2cl::pure, cu2cl::fold, cu2cl::flushes]] float abs(float);
[[cu2cl::opencl("fabs"), cu2cl::pure, cu2cl::fold]] double abs(double);

namespace std {
using ::abs;
using ::labs;
using ::llabs;
}
