// Translated from vector_class.cu by cu2cl 0.1.0.

// A class with constructors, operators and member functions.

// ---- Declarations for the support code, which is at the end -------------------------------------

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

float cu2cl_rsqrt(float x);

// ---- vector_class.cu ----------------------------------------------------------------------------

typedef struct {
    float x, y, z;
} Vec3;

Vec3 Vec3_construct(float x, float y, float z) {
    return (Vec3){x, y, z};
}

Vec3 Vec3_subtract(Vec3 self, Vec3 other) {
    return Vec3_construct(self.x - other.x, self.y - other.y, self.z - other.z);
}

Vec3 Vec3_multiply(Vec3 self, float factor) {
    return Vec3_construct(self.x * factor, self.y * factor, self.z * factor);
}

float Vec3_dot(Vec3 self, Vec3 other) {
    return self.x * other.x + self.y * other.y + self.z * other.z;
}

Vec3 Vec3_normalized(Vec3 self) {
    return Vec3_multiply(self, cu2cl_rsqrt(Vec3_dot(self, self)));
}

// Turns each velocity that heads into the plane with this normal.
__kernel void bounce(__global Vec3* velocities, Vec3 normal, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    Vec3 velocity = velocities[i];
    Vec3 unit = Vec3_normalized(normal);
    float approach = Vec3_dot(velocity, unit);
    if (approach < 0) velocities[i] = Vec3_subtract(velocity, Vec3_multiply(unit, 2 * approach));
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
