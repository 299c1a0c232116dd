// libcu++'s barriers, latches and semaphores work among the host's threads too, and a kernel can
// take over one that the host has made.
#include <cstdio>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/semaphore>
#include <thread>
#include <vector>

struct Meeting {
    cuda::barrier<cuda::thread_scope_system> barrier{4};
    cuda::std::binary_semaphore lock{1};
    cuda::std::latch done{8};
    cuda::std::atomic<int> is_open{0};
    int total = 0, seen = 0;

    __host__ __device__ void attend(int number) {
        is_open.wait(0);
        lock.acquire();
        total += number;
        lock.release();
        barrier.arrive_and_wait();
        if (number == 1) seen += total;
        done.count_down();
    }
};

__global__ void attend(Meeting* meeting) { meeting->attend(threadIdx.x + 1); }

int main() {
    Meeting* meeting;
    cudaMallocManaged(&meeting, sizeof *meeting);
    new (meeting) Meeting;
    int phases = 0;
    auto count = [&]() noexcept { phases++; };
    cuda::std::barrier<decltype(count)> counting(4, count);
    std::vector<std::thread> threads;
    for (int number = 1; number <= 4; number++) {
        threads.emplace_back([&, number] {
            counting.arrive_and_wait();
            meeting->attend(number);
            counting.arrive_and_drop();
        });
    }
    meeting->is_open.store(1);
    meeting->is_open.notify_all();
    for (std::thread& thread : threads) thread.join();
    bool was_done = meeting->done.try_wait();
    attend<<<1, 4>>>(meeting);
    cudaDeviceSynchronize();
    printf("%d %d %d %d\n", phases, meeting->seen, was_done, meeting->done.try_wait());
}
