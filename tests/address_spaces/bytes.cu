// Pointers that travel as integers or bytes, and memory that is seen through casts.
#include <cstdint>
#include <cstring>
#include "check.h"

struct View { int* data; int size; };
union Word { int* pointer; unsigned long long bits; unsigned halves[2]; };
__device__ int* from_integer(uintptr_t address) { return (int*)address; }

TEST(integers) {
    __shared__ __align__(16) int tile[8];
    int own[2] = {50, 51};
    for (int i = 0; i < 8; i++) tile[i] = 10 + i;
    uintptr_t address = (uintptr_t)(tile + 1);
    address = (address + 15) & ~(uintptr_t)15;
    CHECK(*(int*)address == 14 && (uintptr_t)tile % 16 == 0);
    CHECK(*(int*)(((uintptr_t)(tile + 1) + 15) / 16 * 16) == 14);
    CHECK(*from_integer((uintptr_t)own + 4) == 51 && *from_integer((uintptr_t)in + 8) == 2);
    uintptr_t either = (uintptr_t)tile;
    if (in[1]) either = (uintptr_t)own;
    CHECK(*(int*)either == 50);
    CHECK(*(int*)((uintptr_t)in + ((uintptr_t)(tile + 3) - (uintptr_t)tile)) == 3);
}

TEST(copies) {
    __shared__ int tile[2];
    int own[2] = {50, 51};
    tile[0] = 10, tile[1] = 11;
    View source = {tile, 2}, target;
    char between[sizeof(View)];
    memcpy(between, &source, sizeof source);
    memcpy(&target, between, sizeof target);
    CHECK(target.data[1] == 11 && target.size == 2);
    memset(&source, 0, sizeof source);
    CHECK(!source.data);
    Word word, rebuilt;
    word.pointer = own;
    rebuilt.halves[0] = word.bits, rebuilt.halves[1] = word.bits >> 32;
    CHECK(rebuilt.pointer[1] == 51);
    struct { int tag; alignas(8) char storage[8]; } box, second;
    *(int**)box.storage = tile;
    second = box;
    CHECK(**(int**)second.storage == 10);
}

__device__ __noinline__ float overwrite(float* real, int* integer) {
    *real = 1;
    *integer = 0x40000000;
    return *real;
}

TEST(aliasing) {
    float* real = (float*)in;
    CHECK(overwrite(real + in[9], in + in[9]) == 2);
    union { float real; int integer; } both;
    CHECK(overwrite(&both.real, &both.integer) == 2);
    in[2] = in[3] = 0;
    ((long long*)in)[in[1]] = -1;
    CHECK(in[2] == -1 && in[3] == -1);
}

struct Point {
    float x, y, z;
    __device__ float& operator[](int axis) { return (&x)[axis]; }
};

TEST(members_as_an_array) {
    Point point = {1, 2, 3};
    float3 vector = {4, 5, 6};
    int4 quad = {7, 8, 9, 10};
    CHECK((&point.x)[in[2]] == 3 && (&vector.x)[in[1]] == 5 && (&quad.x)[in[3]] == 10);
    (&point.x)[in[1]] = 11;
    (&quad.x)[in[2]] = 12;
    CHECK(point.y == 11 && point[in[1]] == 11 && quad.z == 12);
}

struct Sides { int *left, *right; };

__device__ int second_of(int** pointers) { return **++pointers; }

TEST(from_one_member_into_the_next) {
    __shared__ int tile[1];
    tile[0] = 10;
    Sides indexed = {tile, in + 5}, stepped = {in + 4, tile};
    CHECK(*(&indexed.left)[in[0]] == 10 && *(&indexed.left)[in[1]] == 5);
    CHECK(second_of(&stepped.left) == 10);
}

__device__ size_t distance(const void* from, const void* to) { return (size_t)to - (size_t)from; }

TEST(distances_between_spaces) {
    __shared__ int tile[1];
    tile[0] = 10;
    int own = 20;
    CHECK(*(int*)((size_t)in + distance(in, tile)) == 10);
    size_t address = (size_t)tile;
    address += (size_t)&own - (size_t)tile;
    CHECK(*(int*)address == 20);
}
