__global__ void variable(double* out) { auto wide = 1.0L; *out = wide; } // unsupported
__global__ void folded(double* out) { *out = (1.0L + 1e-18L) - *out; } // unsupported
__global__ void parameter(long double wide, double* out) { *out = wide; } // unsupported
__global__ void element(long double* all, double* out) { *out = all[1]; } // unsupported
__global__ void pointee(long double* one, double* out) { *out = *one; } // unsupported
struct Holder { long double wide; }; // unsupported
__global__ void member(Holder* holder, double* out) { *out = holder->wide; }
__device__ long double shared_total; // unsupported
__global__ void global(double* out) { *out = shared_total; }
__global__ void truncated(int* out) { *out = 0.99999999999999999L; } // unsupported
__global__ void narrowed(float* out) { *out = (float)1.0000000596046447755L; } // unsupported
__global__ void scaled(long* out) { *out = 0.1L * (1L << 62); } // unsupported
__global__ void widened(long* out) { *out = (long)(long double)9007199254740993; } // unsupported
__global__ void tiny(bool* out) { *out = 1e-400L; } // unsupported
