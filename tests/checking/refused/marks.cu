[[cu2cl::opencl("native_sin")]] __device__ float quick(float); // unsupported
__global__ void function(float* out) { *out = quick(*out); }

struct [[cu2cl::vector]] Pair { float x, y; }; // unsupported
__global__ void record(Pair pair) {}

__global__ void local(int* out) { [[cu2cl::puer]] int one = 1; *out = one; } // unsupported
