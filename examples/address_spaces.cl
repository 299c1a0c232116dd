// Translated from address_spaces.cu by cu2cl 0.1.0.

// One function called with pointers into three kinds of memory becomes three.

// ---- Declarations for the support code, which is at the end -------------------------------------

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

float cu2cl_divide(float x, float y);

// ---- address_spaces.cu --------------------------------------------------------------------------

float mean_global(__global const float* values, int count) {
    float sum = 0;
    for (__global const float* p = values; p < values + count; p++) sum += *p;
    return cu2cl_divide(sum, (float)count);
}

float mean_local(__local const float* values, int count) {
    float sum = 0;
    for (__local const float* p = values; p < values + count; p++) sum += *p;
    return cu2cl_divide(sum, (float)count);
}

float mean_private(const float* values, int count) {
    float sum = 0;
    for (const float* p = values; p < values + count; p++) sum += *p;
    return cu2cl_divide(sum, (float)count);
}

// Averages groups of four, then the groups of a block, and blends that with the previous result.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void average(__global const float* in, __global float* out) {
    __local float groups[32] __attribute__((aligned(16)));
    int i = get_global_id(0);
    groups[get_local_id(0)] = mean_global(in + 4 * i, 4);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        float both[2] = {mean_local(groups, 32), out[get_group_id(0)]};
        out[get_group_id(0)] = mean_private(both, 2);
    }
}

// ---- Support code: what CUDA has and OpenCL C lacks ---------------------------------------------

#ifdef CU2CL_DENORMS_ARE_ZERO
#define CU2CL_PTX_F32 ".ftz.f32"
#else
#define CU2CL_PTX_F32 ".f32"
#endif

// As `frexp` and `ldexp`, which on rusticl take denormal numbers for zero though operators do not.
float cu2cl_fraction(float x, int* exponent) {
    bool is_tiny = fabs(x) < FLT_MIN;
    x = frexp(is_tiny ? x * 0x1p24f : x, exponent);
    *exponent -= is_tiny ? 24 : 0;
    return x;
}

float cu2cl_scale(float x, int exponent) {
    int total = clamp(exponent, -250, 250), first = total / 2;
    return x * as_float((127 + first) << 23) * as_float((127 + total - first) << 23);
}

// `x / y`, correctly rounded even on a device whose own quotient is not.
float cu2cl_divide(float x, float y) {
#if defined(__x86_64__) || defined(__aarch64__)
    return isnan(x / y) ? as_float(0x7fffffff) : x / y;  // CUDA's NaN has no sign.
#elif defined(CU2CL_EXACT_DIVISION) && \
    !(defined(__NV_CL_C_VERSION) && defined(CU2CL_DENORMS_ARE_ZERO))
    return x / y;
#elif defined(__NV_CL_C_VERSION)
    __asm__("div.rn" CU2CL_PTX_F32 " %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
#else
    int high, low;
    float a = cu2cl_fraction(x, &high), b = cu2cl_fraction(y, &low), q = a / b;
    if (!isnormal(q)) return q;
    // After one correction, the exact quotient lies between `q` and `next`.
    q += fma(-q, b, a) / b;
    float rest = fma(-q, b, a), next = as_float(as_int(q) + ((rest < 0) == (a < 0) ? 1 : -1));
    float best = fabs(fma(-next, b, a)) < fabs(rest) ? next : q;
    float result = cu2cl_scale(best, high - low);
    // A denormal result is rounded again, which must not see a tie where there is none.
    float lost = fabs(best - cu2cl_scale(result, low - high));
    if (rest == 0 || lost == 0 || lost != cu2cl_scale(1, low - high - 150)) return result;
    return cu2cl_scale(best == q ? next : q, high - low);
#endif
}
