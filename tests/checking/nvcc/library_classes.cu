// nvcc accepts these claims about its library's classes.
#include <cooperative_groups.h>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/std/tuple>
#include <curand_kernel.h>
#include <type_traits>

template <class T, int Size, int Alignment>
constexpr bool is_plain = sizeof(T) == Size && alignof(T) == Alignment &&
                          std::is_trivially_copyable_v<T> && std::is_standard_layout_v<T>;

__global__ void claims(int* out) {
    static_assert(is_plain<cuda::atomic<bool>, 4, 4> && is_plain<cuda::atomic<short>, 4, 4>);
    static_assert(is_plain<cuda::atomic<int>, 4, 4> && is_plain<cuda::atomic<double>, 8, 8>);
    static_assert(!std::is_copy_constructible_v<cuda::atomic<int>>);
    static_assert(is_plain<cuda::atomic_ref<int>, 8, 8>);
    static_assert(std::is_copy_constructible_v<cuda::atomic_ref<int>>);
    static_assert(!std::is_copy_assignable_v<cuda::atomic_ref<int>>);
    static_assert(is_plain<curandState, 48, 8> && is_plain<curandStatePhilox4_32_10_t, 64, 16>);
    static_assert(is_plain<cub::KeyValuePair<int, double>, 16, 8>);
    static_assert(!std::is_empty_v<cub::WarpReduce<int>::TempStorage>);
    static_assert(std::is_trivial_v<cuda::atomic<int>> && !std::is_trivial_v<cuda::atomic<short>>);
    static_assert(is_plain<cuda::std::atomic<int>, 4, 4> && !std::is_trivial_v<cuda::std::atomic<int>>);
    static_assert(!std::is_same_v<cuda::std::atomic<int>, cuda::atomic<int>>);
    static_assert(!std::is_trivial_v<cub::KeyValuePair<int, int>>);
    static_assert(std::is_trivial_v<cub::NullType> && !std::is_aggregate_v<cub::NullType>);
    static_assert(std::is_trivial_v<cub::BlockReduce<cub::KeyValuePair<int, int>, 64>::TempStorage>);

    auto both = cuda::std::make_tuple(cooperative_groups::this_thread_block(), 1);
    *out = cuda::std::get<0>(both).thread_rank();
}
