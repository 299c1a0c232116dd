// Translated from nbody.cu by cu2cl 0.1.0.

// Vector types. `float4` is OpenCL's; `float3` stays a struct, since OpenCL's has 16 bytes.

// ---- Declarations for the support code, which is at the end -------------------------------------

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

float cu2cl_rsqrt(float x);

typedef struct {
    float x, y, z;
} cuda_float3;

// ---- nbody.cu -----------------------------------------------------------------------------------

#define SOFTENING 1e-9f

// A body's `w` is its mass.
__kernel void accelerate(__global const float4* bodies, __global cuda_float3* accelerations,
                         int n) {
    int i = get_global_id(0);
    if (i >= n) return;

    float4 self = bodies[i];
    cuda_float3 total = {0.0f, 0.0f, 0.0f};
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        float inverse = cu2cl_rsqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
        float pull = other.w * inverse * inverse * inverse;
        total.x += dx * pull;
        total.y += dy * pull;
        total.z += dz * pull;
    }
    accelerations[i] = total;
}

// ---- Support code: what CUDA has and OpenCL C lacks ---------------------------------------------

#ifdef CU2CL_DENORMS_ARE_ZERO
#define CU2CL_PTX_F32 ".ftz.f32"
#else
#define CU2CL_PTX_F32 ".f32"
#endif

float cu2cl_rsqrt(float x) {
#ifdef __NV_CL_C_VERSION
    __asm__("rsqrt.approx" CU2CL_PTX_F32 " %0, %0;" : "+f"(x));
    return x;
#else
    return rsqrt(x);
#endif
}
