// Each kernel here runs as one thread, and lists the lines whose checks fail.
#pragma once

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : (void)(failed[++failed[0]] = __LINE__))

// Hides a value from the driver's compiler, so that the device computes what follows from it.
template <class T>
__device__ T hidden(T value) {
    volatile T copy = value;
    return copy;
}

template <class T>
__device__ bool near(T value, T expected, T tolerance) {
    return fabs(value - expected) <= tolerance * fabs(expected);
}
