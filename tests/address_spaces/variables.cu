// Shared and module variables of every shape, reached from callees and through stored addresses.
#include "check.h"

struct Scale {
    int factor;
    __device__ int apply(int x) { return factor * x; }
};
__constant__ Scale scale = {3};
__constant__ int primes[3] = {2, 3, 5};
__constant__ const int evens[3] = {2, 4, 6};
__device__ int grid[2][2] = {{1, 2}, {3, 4}};
__constant__ int* second_row = grid[1];
__device__ const int* last_prime = primes + 2;
__constant__ const int* const tables[2] = {evens, primes};
__device__ const char* names[2] = {"one", "two"};
__shared__ volatile int flag;
__shared__ float4 corner;
__shared__ int* handed;

__device__ int (&whole())[2][3] {
    __shared__ int rows[2][3];
    return rows;
}
__device__ int raise() { return flag = flag + 1; }
__device__ void hand(int* pointer) { handed = pointer; }
__device__ void twice(float& x) { x *= 2; }
__device__ char initial(int i) {
    static const char* const words[] = {"alpha", "beta"};
    return *words[i];
}

TEST(module_variables) {
    CHECK(scale.apply(in[2]) == 6 && second_row[1] == 4 && *last_prime == 5);
    CHECK(tables[in[0]][1] == 4 && tables[in[1]][1] == 3);
    CHECK(names[in[1]][1] == 'w' && initial(in[1]) == 'b');
    int (*all)[2][2] = &grid;
    (*all)[1][0] = 9;
    CHECK(*second_row == 9 && last_prime - primes == 2);
}

TEST(shared_variables) {
    whole()[1][2] = 8;
    CHECK((&whole()[0][0])[5] == 8 && sizeof whole() == 24);
    flag = 1;
    CHECK(raise() == 2);
    corner = {1, 2, 3, 4};
    twice(in[1] ? corner.z : ((float*)in)[0]);
    CHECK(corner.z == 6);
    hand(whole()[1]);
    CHECK(handed[2] == 8);
}

// The other kernel's use of `handed` has aimed it elsewhere.
TEST(one_variable_in_two_kernels) {
    hand(in);
    CHECK(handed[2] == 2);
}
