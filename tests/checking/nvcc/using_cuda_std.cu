// nvcc accepts these claims.
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
using namespace cuda::std;

template <class T, enable_if_t<is_integral_v<T>, int> = 0> __device__ true_type whole(T);
__device__ false_type whole(...);

__global__ void claims(int value) {
    static_assert(is_same<decay_t<decltype(move(value))>, int>::value && numeric_limits<char>::digits == 7);
    static_assert(decltype(whole(1))::value && !decltype(whole(1.0))::value);
    static_assert(is_same_v<conditional_t<is_pointer<int*>::value, make_unsigned_t<int>, void>, unsigned>);
}
