// The approximate intrinsics. On NVIDIA's devices, OpenCL's native functions are the same
// instructions.
#pragma cu2cl provides __expf __exp10f __logf __log2f __log10f __powf __sinf __cosf __tanf __tanhf
#pragma cu2cl provides __sincosf __fdividef fdividef __saturatef saturate

#define AS(text) [[cu2cl::opencl(text), cu2cl::pure]]

AS("native_exp") float __expf(float);
AS("native_exp10") float __exp10f(float);
AS("native_log") float __logf(float);
AS("native_log2") float __log2f(float);
AS("native_log10") float __log10f(float);
AS("native_exp2(native_log2($0) * $1)") float __powf(float, float);
AS("native_sin") float __sinf(float);
AS("native_cos") float __cosf(float);
AS("native_tan") float __tanf(float);
AS("tanh") float __tanhf(float);
AS("native_divide") float __fdividef(float, float);

// Not `clamp`, as NaN must give zero.
AS("fmin(fmax($0, 0.0f), 1.0f)") float __saturatef(float);
inline float saturate(float x) { return __saturatef(x); }

inline float fdividef(float x, float y) { return x / y; }

inline void __sincosf(float x, float* sine, float* cosine) {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}
