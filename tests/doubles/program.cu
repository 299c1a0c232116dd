// One kernel for each way in which a device without doubles and 64-bit atomics can be served.
#include <cstdio>

__global__ void halve(float* x) { *x = *x * 0.5; }
__global__ void residue(float* x, float tiny) {
    *x = (1.0 + tiny - 1) / tiny;
}
__global__ void logarithm(float* x) { *x = lgamma((double)*x); }
__global__ void count(float* x) { atomicAdd((unsigned long long*)x, 1); }

void report(const char* name) { printf("%s %d\n", name, cudaGetLastError() == cudaSuccess); }

int main() {
    float *x, values[4] = {};
    cudaMalloc(&x, sizeof values);
    cudaMemset(x, 0, sizeof values);
    halve<<<1, 1>>>(x);
    report("halve");
    for (int i = 0; i < 2; i++) {
        residue<<<1, 1>>>(x + i, 0x1p-40f);
        report("residue");
    }
    logarithm<<<1, 1>>>(x + 2);
    report("gamma");
    count<<<1, 1>>>(x + 2);
    report("count");
    cudaMemcpy(values, x, sizeof values, cudaMemcpyDeviceToHost);
    printf("%g %g\n", values[0], values[1]);
}
