// Thousands of tiny launches among copies, fills and allocations, checked against the host's own
// results. On NVIDIA's driver most of them are bare launches.
//
//     frequent_launches none|streams|managed|mapped|large STEPS SEED
//
// The first argument is what the program starts to use half way, which must end bare launches.
#include <algorithm>
#include <random>
#include <string>

#include "expect.h"

constexpr int length = 256, block = 64, buffer_count = 6;
constexpr size_t bytes = length * sizeof(unsigned);

__host__ __device__ unsigned mixed(unsigned old, const unsigned* from, int i, unsigned key) {
    return old * 69069 + from[(i + key) % length] + key;
}

__global__ void mix(unsigned* to, const unsigned* from, unsigned key) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = mixed(to[i], from, i, key);
}

__global__ void mix_listed(unsigned* const* list, int to, int from, unsigned key) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    list[to][i] = mixed(list[to][i], list[from], i, key);
}

struct Buffer {
    unsigned* address = nullptr;
    unsigned* mapped = nullptr;
    std::vector<unsigned> expected = std::vector<unsigned>(length);
};

std::mt19937 random_bits;
Buffer buffers[buffer_count];
unsigned **list, *noise, *landing;
cudaStream_t stream, other_stream;
cudaEvent_t handover;

int below(int limit) { return random_bits() % limit; }

void check(const Buffer& buffer) {
    if (below(2)) {
        EXPECT(fetch(buffer.address, length) == buffer.expected);
        return;
    }
    OK(cudaMemcpyAsync(landing, buffer.address, bytes, cudaMemcpyDefault, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(std::equal(landing, landing + length, buffer.expected.begin()));
}

void reallocate(int index, const std::string& kind) {
    Buffer& buffer = buffers[index];
    if (buffer.address) check(buffer);
    OK(buffer.mapped ? cudaFreeHost(buffer.mapped) : cudaFree(buffer.address));
    buffer.mapped = nullptr;
    if (kind == "managed") {
        OK(cudaMallocManaged(&buffer.address, bytes));
        std::copy_n(buffer.expected.begin(), length, buffer.address);
    } else if (kind == "mapped") {
        OK(cudaHostAlloc(&buffer.mapped, bytes, cudaHostAllocMapped));
        std::copy_n(buffer.expected.begin(), length, buffer.mapped);
        OK(cudaHostGetDevicePointer(&buffer.address, buffer.mapped, 0));
    } else {
        // Drivers treat small and large allocations differently.
        OK(cudaMalloc(&buffer.address, bytes << (kind == "large" ? 19 : below(15))));
        OK(cudaMemcpy(buffer.address, buffer.expected.data(), bytes, cudaMemcpyDefault));
    }
    OK(cudaMemcpy(list + index, &buffer.address, sizeof *list, cudaMemcpyHostToDevice));
}

void launch(int to, int from) {
    const unsigned key = random_bits();
    if (below(8))
        mix<<<length / block, block, 0, stream>>>(buffers[to].address, buffers[from].address, key);
    else
        mix_listed<<<length / block, block, 0, stream>>>(list, to, from, key);
    std::vector<unsigned>& values = buffers[to].expected;
    for (int i = 0; i < length; i++)
        values[i] = mixed(values[i], buffers[from].expected.data(), i, key);
}

// Writes a part of the buffer, so that a stale copy of the rest would show.
void overwrite(Buffer& to, const Buffer& from) {
    const int start = below(length), count = 1 + below(length - start), way = below(4);
    unsigned *const target = to.address + start, *const expected = &to.expected[start];
    const size_t size = count * sizeof(unsigned);
    if (way == 0) {
        const int byte = below(256);
        OK(cudaMemsetAsync(target, byte, size, stream));
        std::fill_n(expected, count, byte * 0x01010101u);
        return;
    }
    const unsigned* const source = way == 1   ? from.address
                                   : way == 2 ? noise
                                              : from.expected.data();
    OK(cudaMemcpyAsync(target, source, size, cudaMemcpyDefault, stream));
    std::copy_n(way == 2 ? noise : from.expected.data(), count, expected);
}

void change_streams() {
    OK(cudaEventRecord(handover, stream));
    std::swap(stream, other_stream);
    OK(cudaStreamWaitEvent(stream, handover, 0));
}

int main(int count, char** arguments) {
    EXPECT(count == 4);
    const std::string change = arguments[1];
    const int steps = std::atoi(arguments[2]);
    random_bits.seed(std::atoi(arguments[3]));
    OK(cudaStreamCreate(&other_stream));
    OK(cudaEventCreate(&handover));
    OK(cudaMalloc(&list, buffer_count * sizeof *list));
    OK(cudaMallocHost(&noise, bytes));
    OK(cudaMallocHost(&landing, bytes));
    std::generate_n(noise, length, std::ref(random_bits));
    for (int index = 0; index < buffer_count; index++) reallocate(index, "none");

    for (int step = 0; step < steps; step++) {
        const bool has_changed = step >= steps / 2;
        if (has_changed && change == "streams" && below(10) == 0) change_streams();
        const int to = below(buffer_count),
                  from = (to + 1 + below(buffer_count - 1)) % buffer_count;
        const int choice = below(500);
        if (choice < 2)
            reallocate(to, has_changed && to % 2 ? change : "none");
        else if (choice < 12)
            check(buffers[to]);
        else if (choice < 32)
            overwrite(buffers[to], buffers[from]);
        else
            launch(to, from);
    }
    for (const Buffer& buffer : buffers) check(buffer);
    std::puts("passed");
}
