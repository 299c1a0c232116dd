// Vector types. `float4` is OpenCL's; `float3` stays a struct, since OpenCL's has 16 bytes.

#define SOFTENING 1e-9f

// A body's `w` is its mass.
__global__ void accelerate(const float4* bodies, float3* accelerations, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float4 self = bodies[i];
    float3 total = make_float3(0.0f, 0.0f, 0.0f);
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
        float pull = other.w * inverse * inverse * inverse;
        total.x += dx * pull;
        total.y += dy * pull;
        total.z += dz * pull;
    }
    accelerations[i] = total;
}
