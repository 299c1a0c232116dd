// A class with constructors, operators and member functions.

struct Vec3 {
    float x, y, z;

    __device__ Vec3(float x, float y, float z) : x(x), y(y), z(z) {}

    __device__ Vec3 operator-(Vec3 other) const {
        return Vec3(x - other.x, y - other.y, z - other.z);
    }
    __device__ Vec3 operator*(float factor) const {
        return Vec3(x * factor, y * factor, z * factor);
    }
    __device__ float dot(Vec3 other) const { return x * other.x + y * other.y + z * other.z; }
    __device__ Vec3 normalized() const { return *this * rsqrtf(dot(*this)); }
};

// Turns each velocity that heads into the plane with this normal.
__global__ void bounce(Vec3* velocities, Vec3 normal, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Vec3 velocity = velocities[i];
    Vec3 unit = normal.normalized();
    float approach = velocity.dot(unit);
    if (approach < 0) velocities[i] = velocity - unit * (2 * approach);
}
