// Each program here defines `test`, which logs numbers. A host's C++ compiler must log the same.
#pragma once

constexpr int thread_count = 8, log_length = 512;

#ifdef SUSPENDS
__device__ int never_set;
#endif

struct Log {
    long long* entries;
    int count;
#ifdef __CUDACC__
    __device__
#endif
    long long operator()(long long value) {
#ifdef SUSPENDS
        // Each entry suspends the thread, and now and then a vain wait parks its block.
        __syncwarp(1u << threadIdx.x);
        for (int tries = 0; count % 100 == 5 && tries < 70 && !atomicAdd(&never_set, 0);) tries++;
#endif
        // Past the end, the last entry digests the rest.
        if (count < log_length - 1) entries[count++] = value;
        else entries[count] = (unsigned long long)entries[count] * 31 + value;
        return value;
    }
};

#ifdef __CUDACC__
__device__ void test(Log& log, int seed, int* global);

__global__ void run(long long* entries, int* memory) {
    Log log{entries + threadIdx.x * log_length, 0};
    test(log, threadIdx.x, memory + threadIdx.x * 64);
}
#else
#include <cstdio>

#define __device__
#define __host__
#define __constant__
#define __shared__ static

void test(Log& log, int seed, int* global);

int main() {
    for (int seed = 0; seed < thread_count; seed++) {
        long long entries[log_length] = {};
        alignas(16) int memory[64] = {};
        Log log{entries, 0};
        test(log, seed, memory);
        for (long long entry : entries) std::printf("%lld\n", entry);
    }
}
#endif
