// The two kinds of errors. Build and run it with `cu2cl cc errors.cu -run`.
#include <cu2cl.h>

#include <cassert>
#include <cstdio>

__global__ void halve(int value) { assert(value % 2 == 0); }

static void print_failures(const cu2clAsyncError* errors, size_t count, void*) {
    for (size_t i = 0; i < count; i++) {
        std::printf("handler: %s, launched at line %d: %s\n", errors[i].kernel, errors[i].line,
                    cudaGetErrorName(errors[i].error));
    }
}

int main() {
    // A synchronous error: no device has blocks this large, so the launch fails at once.
    halve<<<1, 5000>>>(2);
    std::printf("at once: %s\n", cudaGetErrorName(cudaGetLastError()));

    // Asynchronous errors: these launches succeed, and two of the kernels fail later.
    cu2clSetAsyncErrorHandler(print_failures, nullptr);
    halve<<<1, 1>>>(3);
    halve<<<1, 1>>>(4);
    halve<<<1, 1>>>(5);
    std::printf("after launching: %s\n", cudaGetErrorName(cudaGetLastError()));
    std::printf("after waiting: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));

    // As in CUDA, the device then refuses all work until it is reset.
    cudaDeviceReset();
    halve<<<1, 1>>>(6);
    std::printf("after a reset: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
