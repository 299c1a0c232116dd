// Prints the first device, and what becomes of allocations of a megabyte and of a byte more.
#include "../expect.h"

__global__ void mark(char* end) { end[-1] = 7; }

int main() {
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    printf("%s %d", device.name, device.concurrentManagedAccess);
    const size_t bytes = 1 << 20;
    char *whole, *more;
    OK(cudaMalloc(&whole, bytes));
    mark<<<1, 1>>>(whole + bytes);
    EXPECT(fetch(whole + bytes - 1, 1)[0] == 7);
    printf(" %s", cudaGetErrorName(cudaMalloc(&more, bytes + 1)));
    printf(" %s\n", cudaGetErrorName(cudaMallocHost(&more, 2 * bytes)));
}
