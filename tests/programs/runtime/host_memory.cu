// Pinned, registered and managed memory, which the host and other streams use while kernels run.
#include "gate.h"

// Runs until the device's flag is set, and then writes one word.
__global__ void write_late(int* out, volatile int* flag, int value) {
    flag[1] = 1;
    while (!flag[0]) continue;
    *out = value;
}
__global__ void follow(int** table, int value) { *table[0] = value; }
__global__ void await_host(volatile int* mailbox) {
    while (!mailbox[0]) continue;
    mailbox[1] = 42;
}

// Only the kernel's own word may change, whatever is written beside it while it runs.
static void others_writes_survive(int* host) {
    int *mapped, *staging;
    OK(cudaHostGetDevicePointer(&mapped, host, 0));
    OK(cudaMallocHost(&staging, 2 * sizeof(int)));
    int *flag = upload(std::vector<int>{0, 0}), *seven = upload(std::vector<int>{7});
    const cudaStream_t running = new_stream(cudaStreamNonBlocking);
    const cudaStream_t copying = new_stream(cudaStreamNonBlocking);
    const auto copy = [&](int* to, const int* from) {
        OK(cudaMemcpyAsync(to, from, sizeof(int), cudaMemcpyDefault, copying));
        OK(cudaStreamSynchronize(copying));
    };
    host[0] = host[1] = host[2] = 0;
    write_late<<<1, 1, 0, running>>>(mapped, flag, 5);
    OK(cudaGetLastError());
    for (staging[0] = 0; !staging[0];) copy(staging, flag + 1);
    copy(host + 1, seven);
    host[2] = 9;
    copy(flag, staging);
    OK(cudaStreamSynchronize(running));
    EXPECT(host[0] == 5 && host[1] == 7 && host[2] == 9);

    int** table = upload(std::vector<int*>{mapped + 1});
    follow<<<1, 1>>>(table, 11);
    OK(cudaMemsetAsync(host + 2, 0, sizeof(int)));
    OK(cudaDeviceSynchronize());
    EXPECT(host[0] == 5 && host[1] == 11 && host[2] == 0);
}

// Prints whether the device shares the memory while a kernel runs.
static void polling_works_or_fails(const char* name, volatile int* host) {
    int* mapped;
    OK(cudaHostGetDevicePointer(&mapped, const_cast<int*>(host), 0));
    host[0] = host[1] = 0;
    await_host<<<1, 1>>>(mapped);
    const cudaError_t error = cudaGetLastError();
    host[0] = 1;
    OK(cudaDeviceSynchronize());
    EXPECT(host[1] == (error ? 0 : 42));
    std::printf("%s: %s\n", name, cudaGetErrorName(error));
}

__global__ void alias(int* direct, int** table) {
    *direct = 1;
    direct[1] = ++*table[0];
}

static void one_memory_by_two_routes_works_or_fails(int* host) {
    host[0] = host[1] = 0;
    alias<<<1, 1>>>(host, upload(std::vector<int*>{host}));
    const cudaError_t error = cudaGetLastError();
    OK(cudaDeviceSynchronize());
    EXPECT(error == cudaErrorNotSupported ? host[1] == 0 : host[0] == 2 && host[1] == 2);
}

__global__ void measure(int* first, int* last) { *first = last - first; }

static void ends_and_copies_on_the_host(int* pinned, int* registered, int count) {
    measure<<<1, 1>>>(registered, registered + count);
    OK(cudaMemcpyAsync(pinned, registered, sizeof(int), cudaMemcpyHostToHost));
    EXPECT(*pinned == count);
}

__global__ void add(int* data, int amount) { *data += amount; }

static void an_event_returns_managed_memory_and_waits_for_no_more() {
    int *first, *second;
    OK(cudaMallocManaged(&first, sizeof(int)));
    OK(cudaMallocManaged(&second, sizeof(int)));
    *first = *second = 1;
    const cudaStream_t stream = new_stream(), other = new_stream();
    const cudaEvent_t done = new_event();
    add<<<1, 1, 0, stream>>>(first, 1);
    OK(cudaEventRecord(done, stream));
    Gate gate(stream);
    add<<<1, 1, 0, stream>>>(second, 10);
    OK(cudaEventSynchronize(done));
    EXPECT(*first == 2);
    add<<<1, 1, 0, other>>>(second, 100);
    OK(cudaStreamSynchronize(other));
    gate.open();
    OK(cudaStreamSynchronize(stream));
    EXPECT(*second == 111);
}

int main() {
    int* pinned;
    OK(cudaHostAlloc(&pinned, 3 * sizeof(int), cudaHostAllocMapped));
    alignas(4096) static int registered[1024];
    OK(cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped));
    others_writes_survive(pinned);
    others_writes_survive(registered);
    polling_works_or_fails("pinned", pinned);
    polling_works_or_fails("registered", registered);
    one_memory_by_two_routes_works_or_fails(pinned);
    one_memory_by_two_routes_works_or_fails(registered);
    ends_and_copies_on_the_host(pinned, registered, 1024);
    an_event_returns_managed_memory_and_waits_for_no_more();
    OK(cudaHostUnregister(registered));
    OK(cudaFreeHost(pinned));
}
