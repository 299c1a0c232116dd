// CUDA's vector types are structs, whichever type stands for them.
#include "expect.cuh"

struct Body { char tag; float4 position; float3 velocity; double4 far; uchar2 colour; };

__device__ float4 table[2] = {{1, 2, 3, 4}, {5, 6}};
__constant__ const int2 corners[2] = {{1, 2}, {3, 4}};

__device__ void twice(float& component) { component *= 2; }
__device__ float4 splat(float x) { return {x, x, x, x}; }

__global__ void components(int one) {
    float4 v = make_float4(1, 2, 3, 4), zero = {};
    float* y = &v.y;
    *y += 10;
    twice(v.w);
    (&v.x)[2 * one] = 7;
    EXPECT(v.x == 1 && v.y == 12 && v.z == 7 && v.w == 8 && zero.w == 0 && splat(one).z == 1);
    uchar4 pixel = make_uchar4(255, 1, 2, 300 * one);
    pixel.x++;
    EXPECT(pixel.x == 0 && pixel.w == 44 && *(unsigned*)&pixel == 0x2c020100);
    EXPECT(table[one].y == 6 && table[one].z == 0 && corners[one].x == 3);
    longlong2 wide = one ? make_longlong2(1LL << 40, -1) : longlong2{};
    EXPECT(wide.x >> 40 == 1 && wide.y == -1);
}

__global__ void layout(int one) {
    Body body = {};
    float3 triples[2] = {{1, 2, 3}, {4, 5, 6}};
    EXPECT((char*)&body.velocity - (char*)&body == 32 && (char*)&body.far - (char*)&body == 48);
    EXPECT(((float*)triples)[3 * one] == 4 && body.position.w == 0 && body.colour.y == 0);
}

// Four threads store to the four components of one vector at once.
__global__ void neighbours(int one) {
    __shared__ int4 quads[2];
    int t = threadIdx.x;
    int4* quad = &quads[t / 4];
    if (t % 4 == 0) quad->x = t;
    if (t % 4 == 1) quad->y = t;
    if (t % 4 == 2) quads[t / 4].z = t;
    if (t % 4 == 3) (*quad).w = t;
    __syncthreads();
    EXPECT(quads[0].x == 0 && quads[0].w == 3 && quads[one].y == 5 && quads[one].z == 6);
}
