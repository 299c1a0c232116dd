// cuda::std::tuple, whose elements lie in memory in their own order.
#pragma cu2cl provides tuple make_tuple tie
#pragma cu2cl needs cuda_std
#pragma cu2cl after c++/cuda_std.h c++/tuple/standard.h c++/array.h

#include "../orderings.inc"

namespace cuda::std {

template <class Indices, class... T> struct __leaves;
template <size_t... Index, class... T>
struct __leaves<::std::index_sequence<Index...>, T...> : ::std::__leaf<Index, T>... {
    constexpr __leaves() {}
    constexpr __leaves(int, const T&... values) : ::std::__leaf<Index, T>(values)... {}
};
template <class... T> using __storage = __leaves<::std::index_sequence_for<T...>, T...>;

using ::std::get;

#define TUPLE_NAMESPACE ::cuda::std
#include "tuple.inc"

}  // namespace cuda::std

namespace std {

template <class... T> struct tuple_size<cuda::std::tuple<T...>> : tuple_size<tuple<T...>> {};
template <size_t Index, class... T>
struct tuple_element<Index, cuda::std::tuple<T...>> : __pick<Index, T...> {};

}  // namespace std
