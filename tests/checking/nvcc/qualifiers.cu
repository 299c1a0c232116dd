// nvcc accepts these claims; a host's compiler may not.
#include "../valid/same.h"

using Restricted = int* __restrict__;
struct View { Restricted data; };
template <class T> struct Box {};
template <class T> struct Element { using type = T; };
template <class T> struct Element<T*> { using type = T; };
template <class T> struct Plain { using type = T; };
template <class T> struct Plain<T* __restrict__> { using type = T*; };

template <class T> __device__ Box<T> by_reference(const T&);
template <class T> __device__ Box<T> by_value(T);
__device__ Tag<1> binds(const int* const&);
__device__ Tag<2> binds(...);
__device__ Tag<1> points(void*);
__device__ Tag<2> points(...);

__global__ void claims(int* plain, int* __restrict__ only, View view) {
    IS(only, Restricted);
    IS(view.data, Restricted);
    IS(only + 1, int*);
    IS(only++, int*);
    IS((Restricted)plain, int*);
    IS(true ? only : plain, Restricted&);
    IS(by_reference(only), Box<Restricted>);
    IS(by_value(only), Box<int*>);
    PICKS(binds(plain), 1);
    PICKS(binds(only), 2);
    PICKS(points(&only), 2);
    auto copy = only;
    IS(copy, int*);
    static_assert(!std::is_pointer_v<Restricted> && !std::is_same_v<Restricted, int*>);
    static_assert(std::is_same_v<std::decay_t<Restricted>, Restricted>);
    static_assert(std::is_same_v<Element<Restricted>::type, Restricted>);
    static_assert(std::is_same_v<Plain<Restricted>::type, int*>);
    static_assert(std::is_same_v<void(Restricted), void(int*)>);
}

using Only = int& __restrict__;
struct Held { Only value; };
template <class T> using Restrict = T __restrict__;
template <class T> using Refer = T&;
template <class T> __device__ Box<T> restricted(T& __restrict__);
template <class T> __device__ Box<T> forwarded(T&& __restrict__);
__device__ Only give(int&);

__device__ void add(int& __restrict__ to, const int& __restrict__ value, Held held) {
    IS(to, Only);
    IS((to), int&);
    IS(held.value, Only);
    IS(give(to), int&);
    IS(restricted(value), Box<const int>);
    IS(forwarded(to), Box<int&>);
    auto& __restrict__ again = to;
    auto& plain = to;
    IS(again, Only);
    IS(plain, int&);
    static_assert(!std::is_same_v<Only, int&> && !std::is_reference_v<Only>);
    static_assert(std::is_same_v<Restrict<int&>, Only> && std::is_same_v<Refer<Only>, Only>);
    static_assert(std::is_same_v<const Only, Only> && std::is_same_v<void(Only), void(int&)>);
    again += value + held.value;
}

__global__ void references(int* data) { add(data[0], data[1], {data[2]}); }
