// Each kernel here checks itself against values that it computes with no help from other threads.
// The comment `Block: x y z` above it gives its shape; it runs in two blocks.
struct Report {
    int checks, failed_line;
};

#define EXPECT(actual, expected) \
    do { \
        bool is_right = (actual) == (expected); \
        atomicAdd(&report->checks, 1); \
        if (!is_right) atomicMax(&report->failed_line, __LINE__); \
    } while (0)

#define ALL 0xffffffffu
#define THREAD int((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)

// What a thread starts with.
__device__ int input(int thread) { return (thread * 37 + blockIdx.x * 11) % 101 - 30; }

// The sum of the inputs of the threads from `first` up to `end`.
__device__ int sum_of(int first, int end) {
    int sum = 0;
    for (int thread = first; thread < end; thread++) sum += input(thread);
    return sum;
}
