// These files make their claims with `static_assert`. The host's C++ compiler checks them too.
#pragma once
#include <type_traits>
#include <utility>

#ifndef __CUDACC__
#define __global__
#define __device__
#define __host__
#endif

#define IS(expression, ...) static_assert(std::is_same<decltype(expression), __VA_ARGS__>::value, #expression)

template <int N> struct Tag { static constexpr int value = N; };
#define PICKS(call, n) IS(call, Tag<n>)
