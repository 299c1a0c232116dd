// Kernels and variables, declared in every way that the host's side must tell apart.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <sys/param.h>

#include <cstddef>
#include <cstdint>
#include <cuda/atomic>
#include <type_traits>

#include "expect.h"

enum class Mode { plain, doubled };
enum Colour { red, green = 5 };
template <class T, int N>
struct Row {
    T items[N];
};
typedef struct {
    int value;
} Unnamed;

__device__ int triple(int x) { return 3 * x; }
template <int By>
__device__ int add(int x) { return x + By; }
__device__ int rank_in(const cooperative_groups::thread_block& block) { return block.thread_rank(); }
__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return 1;
#else
    return 2;
#endif
}

__global__ void total(int* total, int, Unnamed unnamed, int (*)[2]) { *total = unnamed.value; }
extern "C" __global__ void __launch_bounds__(64) sides(int* __restrict__ out) {
    *out = 10 * side() + rank_in(cooperative_groups::this_thread_block());
}
__global__ void use_system_macros(int* out) { *out = MAX(NBBY, 3); }
__global__ void by_reference(int& out, volatile short value) { out = value; }
__global__ void widen(int* out, half narrow, std::int64_t wide) { *out = int(float(narrow)) + int(wide >> 32); }
__global__ void widen(int* out, float2 pair) { *out = int(pair.x * pair.y); }

template <class T, Mode M, bool Flag, char Letter, size_t Size, int Negative, Colour C>
__global__ void constants(T* out) { *out = int(M) + Flag + Letter + Size + Negative + C; }
template <class T>
__global__ void restricted(T* __restrict__ out, const T* const __restrict__ in, const T step) { *out = in ? 0 : step; }
template <class... Ts>
__global__ void count(int* out, Ts... values) { *out = sizeof...(values) * 100 + (0 + ... + values); }
template <int (*Function)(int)>
__global__ void apply(int* out) { *out = Function(7); }
template <template <class, int> class Container, class>
__global__ void measure(int* out) { *out = sizeof(Container<short, 3>); }
template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0>
__global__ void classify(int* out, T) { *out = 1; }
template <class T, typename std::enable_if<!std::is_integral<T>::value>::type* = nullptr>
__global__ void classify(int* out, T) { *out = 2; }
template <class T>
__global__ void special(int* out, T) { *out = 1; }
template <>
__global__ void special<char>(int* out, char) { *out = 2; }
template <>
__global__ void special(int* out, float) { *out = 3; }

namespace outer::inner {
namespace {
struct Hidden {
    __device__ int operator()() const { return 41; }
};
template <class F>
__global__ void call(int* out, F f, Row<const int*, 1> row) { *out = f() + (row.items[0] == nullptr); }
}  // namespace
__global__ void declared(int* out);
__constant__ int first = 1, pair[2] = {2, 3};
}  // namespace outer::inner
__global__ void outer::inner::declared(int* out) { *out = first + pair[1]; }

struct Counter {
    int count;
    __device__ Counter() {}
};
__device__ Counter counter;
__device__ int untouched[2] = {8, 9};
template <class T, unsigned N>
static __device__ T table[N] = {1};
__managed__ int shared_value = 4;
__global__ void read_variables(int* out) {
    *out = counter.count + table<int, 2>[1] + table<long, 3>[0] + shared_value++;
}

template <class T, int Count = 2>
__device__ int defaulted = Count;

__global__ void count(cuda::atomic<int>* total, std::byte bits) {
    *total += defaulted<float> + std::to_integer<int>(~bits >> 4 & std::byte{6});
}

// A block's arrays take more than a thread's usual stack, where a CPU driver keeps them.
__global__ void large_arrays(int* out) {
    int values[4096];
    for (int index = 0; index < 4096; index++) values[index] = index + threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 1023) *out = values[*out & 1] - (*out & 1);
}

static void library_types_and_defaults() {
    cuda::atomic<int>* total;
    const int hundred = 100;
    OK(cudaMallocManaged(&total, sizeof *total));
    OK(cudaMemcpyToSymbol(defaulted<float>, &hundred, sizeof hundred));
    *total = 1000;
    count<<<1, 3>>>(total, std::byte{0x30});
    OK(cudaDeviceSynchronize());
    EXPECT(total->fetch_max(2000) == 1312 && ++*total == 2001);
}

int main() {
    int* out = upload<int>({0});
    const auto result = [&] { return fetch(out, 1)[0]; };
#define EXPECT_RESULT(value, ...) \
    __VA_ARGS__;                  \
    EXPECT(result() == (value))

    EXPECT_RESULT(6, total<<<1, 1>>>(out, 0, {6}, nullptr));
    EXPECT_RESULT(10, sides<<<1, 1>>>(out));
    EXPECT(side() == 2);
    EXPECT_RESULT(4, restricted<int><<<1, 1>>>(out, nullptr, 4));
    EXPECT_RESULT(7, by_reference<<<1, 1>>>(*out, 7));
    EXPECT_RESULT(8, use_system_macros<<<1, 1>>>(out));
    EXPECT_RESULT(5, widen<<<1, 1>>>(out, __float2half(2), 3LL << 32));
    EXPECT_RESULT(12, widen<<<1, 1>>>(out, make_float2(3, 4)));
    EXPECT_RESULT(105, constants<int, Mode::doubled, true, 'a', 4, -3, green><<<1, 1>>>(out));
    cudaLaunchAttribute attribute = {cudaLaunchAttributePriority, {1}};
    cudaLaunchConfig_t config = {1, 1, 0, nullptr, &attribute, 1};
    EXPECT_RESULT(205, cudaLaunchKernelEx(&config, count<int, short>, out, 2.0, 3));
    attribute.id = cudaLaunchAttributeClusterDimension;
    EXPECT(cudaLaunchKernelEx(&config, sides, out) == cudaErrorNotSupported);
    EXPECT_RESULT(0, count<<<1, 1>>>(out));
    EXPECT_RESULT(205, count<<<1, 1>>>(out, 2, short(3)));
    EXPECT_RESULT(21, apply<triple><<<1, 1>>>(out));
    EXPECT_RESULT(9, apply<add<2>><<<1, 1>>>(out));
    EXPECT_RESULT(6, measure<Row, void><<<1, 1>>>(out));
    EXPECT_RESULT(1, classify<<<1, 1>>>(out, 1u));
    EXPECT_RESULT(2, classify<<<1, 1>>>(out, 1.f));
    EXPECT_RESULT(1, special<<<1, 1>>>(out, 0));
    EXPECT_RESULT(2, special<<<1, 1>>>(out, 'a'));
    EXPECT_RESULT(3, special<<<1, 1>>>(out, 0.f));
    EXPECT_RESULT(42, outer::inner::call<<<1, 1>>>(out, outer::inner::Hidden(), {}));

    const int values[] = {100, 2000};
    OK(cudaMemcpyToSymbol(outer::inner::pair, values, sizeof values));
    EXPECT_RESULT(2001, outer::inner::declared<<<1, 1>>>(out));
    OK(cudaMemcpyToSymbol("counter", values, sizeof(int)));
    OK((cudaMemcpyToSymbol(table<int, 2>, values, sizeof values)));
    shared_value *= 10;
    EXPECT_RESULT(2141, read_variables<<<1, 1>>>(out));
    EXPECT(shared_value == 41);
    int second = 0;
    OK(cudaMemcpyFromSymbol(&second, untouched, sizeof second, sizeof second));
    EXPECT(second == 9);
    EXPECT(cudaMemcpyToSymbol(counter, values, sizeof values) == cudaErrorInvalidValue);
    EXPECT(cudaMemcpyToSymbol(values, values, 1) == cudaErrorInvalidSymbol);
    EXPECT(cudaGetLastError() == cudaErrorInvalidSymbol);
    library_types_and_defaults();
    EXPECT_RESULT(1023, large_arrays<<<1, 1024>>>(out));
    // The host has the 16-bit floats too.
    EXPECT(__half2float(__ushort_as_half(1)) == 0x1p-24f && float(half(1.5f) * half(3)) == 4.5f);
    std::puts("passed");
}
