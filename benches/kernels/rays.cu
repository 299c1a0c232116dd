// A ray tracer written with small structs, operators and references.
#include "bench.h"

__device__ float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ float3 operator*(float3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
__device__ float dot(const float3& a, const float3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 normalised(float3 a) { return a * rsqrtf(dot(a, a)); }

struct Ray {
    float3 origin, direction;
    __device__ float3 at(float distance) const { return origin + direction * distance; }
};

struct Hit {
    float distance, shine;
    float3 normal;
};

struct __align__(16) Sphere {
    float3 centre;
    float radius;

    __device__ bool improves(Hit & hit, const Ray& ray) const {
        float3 offset = ray.origin - centre;
        float along = dot(offset, ray.direction);
        float square = along * along - dot(offset, offset) + radius * radius;
        if (square < 0) return false;
        float distance = -along - sqrtf(square);
        if (distance < 0.01f || distance > hit.distance) return false;
        hit = {distance, radius, normalised(ray.at(distance) - centre)};
        return true;
    }
};

__global__ void trace(float3* image, int width, int height, const Sphere* spheres, int count) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    Ray ray = {{0, 0, 0}, normalised({float(x) / width - 0.5f, float(y) / height - 0.5f, 1})};
    float3 colour = {1, 1, 1};
    for (int bounce = 0; bounce < 3; bounce++) {
        Hit hit = {1e9f};
        bool is_hit = false;
        for (int k = 0; k < count; k++) {
            Sphere sphere = spheres[k];
            is_hit |= sphere.improves(hit, ray);
        }
        if (!is_hit) break;
        colour = colour + hit.normal * (hit.shine * 0.3f);
        ray = {ray.at(hit.distance),
               ray.direction - hit.normal * (2 * dot(hit.normal, ray.direction))};
    }
    image[y * width + x] = colour;
}

int main() {
    const int width = 2048, height = scaled(2048), count = 64;
    const Sphere* spheres = generate(count, [](int i) {
        return Sphere{{i % 8 - 3.5f, i / 8 - 3.5f, 8.0f + scramble(i) % 4}, 0.3f + i % 3 * 0.1f};
    });
    float3* image = zeros<float3>(width * height);
    measure("rays", (float*)image, 3 * width * height, [&] {
        trace<<<dim3(width / 16, height / 8), dim3(16, 8)>>>(image, width, height, spheres, count);
    });
}
