// The approximate intrinsics. On NVIDIA's devices, OpenCL's native functions are the same
// instructions.

#define AS(text) [[cu2cl::opencl(text), cu2cl::pure, cu2cl::flushes, cu2cl::ptx_flushes]]
#define LIKE(exact) [[cu2cl::support("CU2CL_FAST"), cu2cl::approximates(exact)]]
#define FAST(name) AS("CU2CL_FAST(" #name ")($0)") LIKE(#name)

FAST(exp) float __expf(float);
FAST(exp10) float __exp10f(float);
FAST(log) float __logf(float);
FAST(log2) float __log2f(float);
FAST(log10) float __log10f(float);
AS("cu2cl_fast_pow") [[cu2cl::support("cu2cl_fast_pow")]] float __powf(float, float);
FAST(sin) float __sinf(float);
FAST(cos) float __cosf(float);
FAST(tan) float __tanf(float);
[[cu2cl::opencl("cu2cl_fast_tanh"), cu2cl::support("cu2cl_fast_tanh"), cu2cl::pure]]
float __tanhf(float);
AS("CU2CL_FAST_DIVIDE($0, $1)") LIKE("$0 / $1") float __fdividef(float, float);

// Not `clamp`, as NaN and -0 must give +0.
inline float __saturatef(float x) { return __builtin_fminf(__builtin_fmaxf(x, 0), 1); }
inline float saturate(float x) { return __saturatef(x); }

inline float fdividef(float x, float y) { return x / y; }

inline void __sincosf(float x, float* sine, float* cosine) {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}
