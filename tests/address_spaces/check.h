// Kernels that check themselves. Each runs as one thread, and `in[i]` is `i`.
// The report holds the number of checks that ran, and the line of the last that failed.
#define TEST(name) __global__ void name(int* in, int* report)
#define CHECK(condition) (report[0]++, report[1] = (condition) ? report[1] : __LINE__)
