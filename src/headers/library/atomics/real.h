// Atomic operations on `float` and `double`.

[[cu2cl::opencl("cu2cl_atomic_add_float_$space"), cu2cl::support("cu2cl_atomic_add_float_$space"),
  cu2cl::atomic("add")]]
float atomicAdd(float* address, float value);

[[cu2cl::opencl("atomic_xchg"), cu2cl::atomic("exchange")]]
float atomicExch(float* address, float value);

// Programs for older devices define this one themselves.
#if __CUDA_ARCH__ >= 600
[[cu2cl::opencl("cu2cl_atomic_add_double_$space"), cu2cl::support("cu2cl_atomic_add_double_$space"),
  cu2cl::extension("cl_khr_int64_base_atomics"), cu2cl::atomic("add")]]
double atomicAdd(double* address, double value);
#endif
