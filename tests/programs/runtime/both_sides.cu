// The host and kernels write different parts of one allocation, with no wait between them.
#include <atomic>
#include <thread>

#include "../expect.h"

struct Job {
    int input, output;
    int* extra;
};

__global__ void run(Job* job) { job->output = 2 * job->input + *job->extra, ++*job->extra; }

__global__ void copy(int* out, const int* in) { *out = *in; }

// Of the kernel's two pointers into the allocation, only the first is written through.
static void another_thread_writes_meanwhile() {
    const int far = 1 << 20;
    int* numbers;
    OK(cudaMallocManaged(&numbers, 2 * far * sizeof(int)));
    std::atomic<bool> is_done{false};
    std::thread writer([&] {
        for (int count = 0; !is_done; count++) static_cast<volatile int*>(numbers)[far] = count;
    });
    for (int round = 0; round < 50; round++) {
        numbers[1] = round;
        copy<<<1, 1>>>(numbers, numbers + 1);
        OK(cudaDeviceSynchronize());
        EXPECT(numbers[0] == round);
    }
    is_done = true;
    writer.join();
}

int main() {
    another_thread_writes_meanwhile();

    // They span many pages.
    const int count = 6, stride = 20'001;
    Job* jobs;
    int* pinned;
    OK(cudaMallocManaged(&jobs, count * stride * sizeof(Job)));
    OK(cudaMallocHost(&pinned, count * sizeof(int)));
    for (int step : {1, stride}) {
        for (int index = 0; index < count; index++) {
            pinned[index] = 100;
            jobs[index * step] = {index, -1, pinned + index};
            run<<<1, 1>>>(&jobs[index * step]);
        }
        jobs[7].input = step;
        OK(cudaDeviceSynchronize());
        EXPECT(jobs[7].input == step);
        for (int index = 0; index < count; index++)
            EXPECT(jobs[index * step].output == 2 * index + 100 && pinned[index] == 101);
    }

    OK(cudaMemsetAsync(&jobs[0].output, 0, sizeof(int)));
    jobs[0].input = 9;
    OK(cudaMemcpyAsync(pinned, jobs, 2 * sizeof(int), cudaMemcpyDefault));
    OK(cudaMemsetAsync(pinned + 2, 0, sizeof(int)));
    OK(cudaDeviceSynchronize());
    EXPECT(pinned[0] == 9 && pinned[1] == 0 && pinned[2] == 0 && jobs[0].output == 0);
    OK(cudaFreeHost(pinned));
    OK(cudaFree(jobs));
    puts("passed");
}
