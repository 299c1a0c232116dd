// What the programs share: inputs, a stopwatch, and digests of results for `run.py` to compare.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    std::exit(1);
}

// A size that fills a GPU, or a 256th of it under `run.py --quick`.
inline int scaled(int count) { return std::getenv("QUICK") ? count / 256 : count; }

inline uint32_t scramble(uint32_t x) {
    for (int round = 0; round < 3; round++) x = (x ^ x >> 15) * 0x2c1b3c6du + 1;
    return x ^ x >> 16;
}

// An array on the device whose element `i` is `make(i)`.
template <class Make>
auto generate(size_t count, Make make) {
    std::vector<decltype(make(0))> values(count);
    for (size_t i = 0; i < count; i++) values[i] = make(i);
    decltype(values.data()) device;
    check(cudaMalloc(&device, count * sizeof *device));
    check(cudaMemcpy(device, values.data(), count * sizeof *device, cudaMemcpyHostToDevice));
    return device;
}

template <class T>
T* zeros(size_t count) {
    return generate(count, [](size_t) { return T(); });
}

template <class T>
T* uniform(size_t count, double low, double high) {
    static uint32_t seed = 0;
    seed += 0x9e3779b9;
    return generate(count,
                    [=](size_t i) { return T(low + (high - low) * scramble(seed + i) / 0x1p32); });
}

// Prints the best time of a call of `launch`, in milliseconds, and a digest of what it computed.
template <class T, class Launch>
void measure(const char* name, const T* result, size_t count, Launch launch) {
    launch();
    check(cudaGetLastError());
    std::vector<T> values(count);
    check(cudaMemcpy(values.data(), result, count * sizeof(T), cudaMemcpyDeviceToHost));
    double digest = 0;
    for (size_t i = 0; i < count; i++) digest += std::fabs(double(values[i])) * (1 + i % 7);

    const int rounds = std::getenv("QUICK") ? 1 : 7, calls = rounds;
    cudaEvent_t start, stop;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    float best = INFINITY;
    for (int round = 0; round < rounds; round++) {
        check(cudaEventRecord(start));
        for (int call = 0; call < calls; call++) launch();
        check(cudaEventRecord(stop));
        check(cudaEventSynchronize(stop));
        float milliseconds;
        check(cudaEventElapsedTime(&milliseconds, start, stop));
        best = std::min(best, milliseconds / calls);
    }
    std::printf("%s %.6f %.17g\n", name, best, digest);
}
