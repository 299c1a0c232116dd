// The cycle counter, and sleeping.

namespace cu2cl {

[[cu2cl::opencl("cu2cl_clock"), cu2cl::support("cu2cl_clock"), cu2cl::clock]]
long read_clock(unsigned* readings);

}  // namespace cu2cl

__device__ unsigned clock_readings;

inline long clock() { return cu2cl::read_clock(&clock_readings); }
inline long long clock64() { return cu2cl::read_clock(&clock_readings); }

[[cu2cl::opencl("cu2cl_sleep"), cu2cl::support("cu2cl_sleep"), cu2cl::sleep]]
void __nanosleep(unsigned duration);

namespace std {
using ::clock;
}
