// Prints the same text from the device and then from the host.
#include <cstdio>

__host__ __device__ int noisy(int x) { return printf("<%d>", x), x; }

__host__ __device__ const char* parity(int x) { return x % 2 ? "odd" : "even"; }

__host__ __device__ int fill(char* text, int count) {
    for (int i = 0; i < count && i < 2; i++) text[i] = 'x';
    return count;
}

struct Logger {
    const char* name;
    __host__ __device__ void log(const char* format, const char* word) { printf(format, name, word); }
};

__host__ __device__ void print(const char* stored, int width, long long big, float real) {
    char local[] = {'a', char('a' + width), 0};
    printf("%lld %llu %zu %#llx %hhd %hu %c 100%%\n", -big, -big, sizeof big, big, 200 + width,
           -width, 'A' + width);
    printf("[%5d] [%-5d] [%05d] [%+d] [%*d] [%.*f]\n", width, width, -width, width, 4, 7, 2, real);
    printf("%f %8.3e %g %lf %g\n", real, real, real * 1e10f, real + 1e10, 0.0001 * real);
    printf("[%s] [%8s] [%-8.2s]\n", local, stored, stored);
    printf("[%7.*s] [%.*s]\n", width - 3, "literal", -width, local);
    printf("%s %s\n", width > 3 ? "wide" : "narrow", width > 9 ? local : stored);
    printf("%s %5s\n", width > 9 ? "huge" : width > 3 ? "wide" : "narrow", big ? "yes" : "no");
    printf("%s then %d\n", local, noisy(width));
    printf(width > 3 ? "over %d\n" : "under %d\n", 3);
    printf("[%+u] [% x] [%+ d] [%08.3d] [%08.0d] [%--4d] [%+ f]\n", width, width, width, width, 0, 1, real);
    printf("[%10.3s] [%-10.3s] [%4.0s] [%03c] [%%%d%%]\n", "abcdef", "abcdef", "abc", 'x', width);
    printf("[%p] [%-8p] [%8p]\n", (void*)big, (void*)(big * (width - 6)), (void*)0);
    for (int i = 0; i < 4; i++) {
        const char* const names[] = {"", "a", "ab", "\xe9%"};
        Logger logger{names[i]};
        logger.log(i % 2 ? "%s is %s\n" : "%4s, %.1s\n", parity(i));
        local[0] = local[1] = 0;
        printf("%s%.0d", local, fill(local, i));
        printf("%s", local);
    }
    const char* rest = "skipped";
    while (*rest != 'p') rest++;
    printf("%s %.3s\n", rest, &stored[1]);
#ifndef TRANSLATED
    printf("[%*s]\n", width + 2, stored);
    printf(stored);
    printf("\n");
#endif
}

__device__ char text[] = "stored";

__global__ void print_on_device(int width, long long big, float real) {
    print(text, width, big, real);
}

int main() {
    print_on_device<<<1, 1>>>(6, 123456789012345, 2.625f);
    cudaDeviceSynchronize();
    puts("--");
    print("stored", 6, 123456789012345, 2.625f);
}
