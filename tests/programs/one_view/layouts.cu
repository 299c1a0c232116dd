// The library's types have one layout, and its constants one value, on the host and the device.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_fp4.h>
#include <cufft.h>
#include <curand_kernel.h>
#include <mma.h>

#include <array>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/functional>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/tuple>
#include <deque>
#include <fstream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <queue>
#include <random>
#include <set>
#include <stack>
#include <string>
#include <thread>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace cg = cooperative_groups;
using namespace nvcuda;

struct Empty {};
struct Other {};
struct Exact {
    __host__ __device__ explicit Exact(int) {}
};

struct Seen {
    int count, line[400];
    long value[400];
};

#define VALUE(...) seen.line[seen.count] = __LINE__, seen.value[seen.count++] = (__VA_ARGS__);
#define TYPE(...) VALUE(sizeof(__VA_ARGS__) * 1000 + alignof(__VA_ARGS__))
#define TRAITS(...) \
    TYPE(__VA_ARGS__) \
    VALUE(std::is_trivially_copyable<__VA_ARGS__>::value * 10 + std::is_empty<__VA_ARGS__>::value)
#define TUPLES(...)                                                                   \
    TYPE(std::tuple<__VA_ARGS__>) TYPE(cuda::std::tuple<__VA_ARGS__>)                 \
    {                                                                                 \
        std::tuple<__VA_ARGS__> one;                                                  \
        cuda::std::tuple<__VA_ARGS__> other;                                          \
        VALUE((char*)&std::get<0>(one) - (char*)&one)                                 \
        VALUE((char*)&std::get<1>(one) - (char*)&one)                                 \
        VALUE((char*)&cuda::std::get<1>(other) - (char*)&other)                       \
    }

#define FROM(To, ...)                                                    \
    VALUE(std::is_constructible<To, __VA_ARGS__>::value * 100 +          \
          std::is_convertible<__VA_ARGS__, To>::value * 10 + std::is_assignable<To&, __VA_ARGS__>::value)

template <class To> __host__ __device__ void conversions(Seen& seen) {
    FROM(To, std::pair<int, int>) FROM(To, std::pair<int, float2>) FROM(To, cuda::std::pair<int, int>)
    FROM(To, std::tuple<int, int>) FROM(To, std::tuple<float2, int>) FROM(To, std::tuple<int>) FROM(To, int)
}

__host__ __device__ void record(Seen& seen) {
    TUPLES(int, int) TUPLES(char, double, short) TUPLES(Empty, int) TUPLES(int, char, Empty, Other)
    TUPLES(Empty, Empty) TUPLES(std::pair<int, char>, char) TUPLES(std::tuple<int, char>, char)
    TUPLES(char, cuda::std::tuple<char, int>, char) TUPLES(float4, char)
    TUPLES(float3, std::tuple<dim3, Empty>)
    TRAITS(std::tuple<int, float>) TRAITS(cuda::std::tuple<int, float>) TYPE(std::tuple<>)
    TRAITS(std::pair<char, double>) TRAITS(std::pair<Empty, int>) TRAITS(cuda::std::pair<int, char>)
    TRAITS(std::array<short, 3>) TRAITS(std::array<double, 0>) TYPE(cuda::std::array<float2, 0>)
    conversions<std::pair<long, double>>(seen), conversions<std::pair<Exact, int>>(seen);
    conversions<std::tuple<long, double>>(seen), conversions<std::tuple<Exact, int>>(seen);
    conversions<std::tuple<Exact>>(seen), conversions<cuda::std::pair<long, double>>(seen);
    TYPE(std::initializer_list<char>) TYPE(std::byte) TYPE(std::plus<int>) TYPE(cuda::maximum<>)

    TYPE(std::vector<int>) TYPE(std::vector<bool>) TYPE(std::deque<int>) TYPE(std::list<int>)
    TYPE(std::queue<int>) TYPE(std::stack<int>) TYPE(std::priority_queue<int>) TYPE(std::string)
    TYPE(std::map<int, int>) TYPE(std::set<int>) TYPE(std::unordered_map<int, int>)
    TYPE(std::unordered_set<int>) TYPE(std::shared_ptr<int>) TYPE(std::unique_ptr<int>)
    TYPE(std::function<void()>) TYPE(std::mutex) TYPE(std::thread) TYPE(std::mt19937)
    TYPE(std::ifstream) TYPE(std::ofstream) TYPE(std::fstream) TYPE(std::mt19937_64)

    TYPE(cuda::atomic<int>) TYPE(cuda::atomic<double, cuda::thread_scope_block>)
    TYPE(cuda::atomic_ref<float>) VALUE(cuda::thread_scope_thread) VALUE((int)cuda::memory_order_release)

    TYPE(cub::BlockReduce<double, 100>::TempStorage) TYPE(cub::BlockScan<int, 256>::TempStorage)
    TYPE(cub::BlockScan<char, 8, cub::BLOCK_SCAN_WARP_SCANS, 8, 2>::TempStorage)
    TYPE(cub::BlockLoad<int, 32, 4, cub::BLOCK_LOAD_TRANSPOSE>::TempStorage)
    TYPE(cub::BlockStore<int, 32, 4>::TempStorage) TYPE(cub::WarpScan<int>::TempStorage)
    TYPE(cub::WarpReduce<int>::TempStorage) TRAITS(cub::KeyValuePair<char, double>)
    VALUE(cub::BLOCK_STORE_WARP_TRANSPOSE) VALUE(cub::Max()(3, 4)) VALUE(CUB_VERSION)

    VALUE(cg::thread_block_tile<16>::size())

    TRAITS(char3) TRAITS(short4) TRAITS(float2) TRAITS(double4) TRAITS(ulonglong2) TRAITS(dim3)
    TYPE(half) TYPE(half2) TYPE(nv_bfloat162) TYPE(__nv_fp8x4_e4m3) TYPE(__nv_fp4x2_e2m1)
    TYPE(cuDoubleComplex) TYPE(cufftComplex) TYPE(curandState) TYPE(curandStatePhilox4_32_10_t)

    TYPE(cudaError_t) TYPE(cudaStream_t) TYPE(cudaTextureObject_t) TYPE(CUdeviceptr) TYPE(timespec)
    TYPE(cudaPitchedPtr) VALUE(offsetof(cudaPitchedPtr, xsize)) TYPE(cudaChannelFormatDesc)
    TYPE(cudaExtent) VALUE(offsetof(cudaExtent, depth)) TYPE(cudaPos) TYPE(int_fast16_t)
    VALUE(cudaErrorNotSupported) VALUE(cudaErrorLaunchFailure) TYPE(max_align_t)
    VALUE(cudaAddressModeBorder) VALUE(cudaBoundaryModeTrap)
    VALUE(cudaChannelFormatKindNone) VALUE(cudaTextureTypeCubemapLayered) VALUE(CUDART_VERSION)

    VALUE(std::numeric_limits<wchar_t>::digits) VALUE(std::numeric_limits<char16_t>::is_integer)
    TYPE(std::make_unsigned_t<__int128>) VALUE(float(cuda::std::numeric_limits<half>::max()))

    auto joined = cuda::std::tuple_cat(cuda::std::make_tuple(1, 'a'), cuda::std::make_tuple(2.5));
    VALUE(cuda::std::apply([](int a, char b, double c) { return a + b + c * 2; }, joined))
    cuda::std::array<int, 3> three = {1, 2, 3};
    cuda::std::tie(three[0], three[1]) = cuda::std::make_pair(7, 8);
    VALUE(cuda::std::get<0>(three) * 100 + three.at(1) * 10 + *three.rbegin())
    VALUE(cuda::std::get<char>(joined)) VALUE(joined < cuda::std::make_tuple(1, 'b', 0))
}

// The host compiles these too, and so needs the names.
inline __host__ __device__ float never_called(float* address, cg::thread_block_tile<32> tile) {
    __threadfence_system();
    return atomicAdd_block(address, __shfl_xor_sync(~0u, __fadd_rd(1, 2), __vabs2(1))) +
           tile.shfl(__ldcg(address), 0);
}

template <cub::BlockLoadAlgorithm Algorithm>
__global__ void probe(Seen* seen, cuda::std::tuple<int, int> pair, cuda::atomic<int>* sum) {
    record(*seen);
    *sum += Algorithm * 100 + cuda::std::get<0>(pair) * 10 + cuda::std::get<1>(pair);
}

int main() {
    Seen host = {}, *device;
    cuda::atomic<int>* sum;
    cudaMallocManaged(&device, sizeof host);
    cudaMallocManaged(&sum, sizeof *sum);
    *device = host;
    sum->store(1000);
    sum->fetch_or(2048);
    probe<cub::BLOCK_LOAD_STRIPED><<<1, 1>>>(device, cuda::std::make_tuple(2, 3), sum);
    cudaDeviceSynchronize();
    record(host);
    for (int i = 0; i < host.count; i++) {
        if (host.value[i] != device->value[i]) {
            printf("line %d, value %d: %ld and %ld\n", host.line[i], i, host.value[i], device->value[i]);
        }
    }
    printf("%d\n", sum->load());
}
