// The host's pass and the device's must see the same macros, whoever defines them.
#ifdef _POSIX_VERSION
#define EARLY 0
#else
#define EARLY 1
#endif

#undef USE_DOUBLE
#include <config.h>
#include <cstdio>
#include <cstring>
#include <endian.h>
#include <sys/param.h>
#include <unistd.h>

#ifdef USE_DOUBLE
typedef double Real;
#else
typedef float Real;
#endif

#define IS_NEW_GLIBC __GLIBC_PREREQ(2, 17)

__host__ __device__ void record(int* seen) {
    seen[0] = sizeof(Real);
    seen[1] = CONFIGURED_COUNT;
    seen[2] = EARLY;
#if __BYTE_ORDER == __LITTLE_ENDIAN && __BYTE_ORDER != __BIG_ENDIAN
    seen[3] = 1;
#endif
#if _POSIX_VERSION >= 200809L && defined(__GLIBC__) && -IS_NEW_GLIBC == -1
    seen[4] = 1;
#endif
#if defined(__OPTIMIZE__) && defined(_REENTRANT) && __has_include(<sys/param.h>)
    seen[5] = 1;
#endif
#ifdef MAXPATHLEN
    seen[6] = MAXPATHLEN;
#endif
#undef MAXPATHLEN
#ifndef MAXPATHLEN
    seen[7] = MAX(1, 2);
#endif
}

__constant__ int gain = 1, offset = 1;
#define SET_OFFSET(value) cudaMemcpyToSymbol(offset, &value, sizeof value)

__global__ void probe(int* seen) {
    record(seen);
    seen[8] = gain + offset;
}

const char* shader = R"(
#define KEPT 1
)";

int main() {
    int *device, host[8] = {}, five = 5;
    cudaMallocManaged(&device, 9 * sizeof(int));
    cudaMemset(device, 0, 9 * sizeof(int));
#ifndef __CUDA_ARCH__
    cudaMemcpyToSymbol(gain, &five, sizeof five);
    SET_OFFSET(five);
#endif
    probe<<<1, 1>>>(device);
    cudaDeviceSynchronize();
    record(host);
    printf("%s", memcmp(host, device, sizeof host) == 0 ? "same" : "different");
    for (int index : {0, 1, 3, 4, 5, 7, 8}) printf(" %d", device[index]);
    printf("%s", shader);
}
