// Adds two vectors. The host code is left out of the translation.
#include <cstdio>
#include <vector>

__global__ void vector_add(const float* a, const float* b, float* sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i];
}

int main() {
    const int n = 1000;
    const size_t bytes = n * sizeof(float);
    std::vector<float> a(n, 1.5f), b(n, 2.0f), sum(n);

    float* memory;
    cudaMalloc(&memory, 3 * bytes);
    cudaMemcpy(memory, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(memory + n, b.data(), bytes, cudaMemcpyHostToDevice);
    vector_add<<<(n + 255) / 256, 256>>>(memory, memory + n, memory + 2 * n, n);
    cudaMemcpy(sum.data(), memory + 2 * n, bytes, cudaMemcpyDeviceToHost);
    cudaFree(memory);

    printf("%g + %g = %g\n", a.back(), b.back(), sum.back());
}
