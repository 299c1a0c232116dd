// Kernels that build and must not run: one has PTX for NVIDIA's devices, and one a parameter that
// the two sides disagree on.
#include "expect.h"

__global__ void plain(int* out) { *out = 1; }
__global__ void special(int* out) { asm volatile("pmevent 1;"); }

struct Lopsided {
    int first;
#ifdef __CUDA_ARCH__
    int second;
#endif
};
__global__ void lopsided(int* out, Lopsided value) { *out = value.first; }

int main() {
    int* out = upload<int>({0});
    special<<<1, 1>>>(out);
    EXPECT(cudaGetLastError() == cudaErrorNoKernelImageForDevice);
    lopsided<<<1, 1>>>(out, {});
    EXPECT(cudaGetLastError() == cudaErrorInvalidDeviceFunction);
    plain<<<1, 1>>>(out);
    EXPECT(fetch(out, 1)[0] == 1);
    std::puts("passed");
}
