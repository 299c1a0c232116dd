// std::tuple. As in libstdc++, the last element comes first in memory.
#pragma cu2cl provides tuple make_tuple tie
#pragma cu2cl after c++/pair.h c++/sequences.h c++/traits/modifiers.h

#include "../orderings.inc"

namespace std {

template <size_t Index, class First, class... Rest> struct __pick : __pick<Index - 1, Rest...> {};
template <class First, class... Rest> struct __pick<0, First, Rest...> { using type = First; };
template <size_t Index, class... T> using __nth = typename __pick<Index, T...>::type;

template <size_t Index, class T> struct __leaf {
    T value;
    constexpr __leaf() : value() {}
    constexpr __leaf(const T& value) : value(value) {}
};

// The leading `int` tells the constructor from values from the default one.
template <size_t Index, class... T> struct __leaves_from {
    constexpr __leaves_from() {}
    constexpr __leaves_from(int) {}
};
template <size_t Index, class First, class... Rest>
struct __leaves_from<Index, First, Rest...> : __leaves_from<Index + 1, Rest...>,
                                              __leaf<Index, First> {
    constexpr __leaves_from() {}
    constexpr __leaves_from(int, const First& first, const Rest&... rest)
        : __leaves_from<Index + 1, Rest...>(0, rest...), __leaf<Index, First>(first) {}
};
template <class... T> using __storage = __leaves_from<0, T...>;

#define TUPLE_NAMESPACE ::std
#include "tuple.inc"

template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t Index, class... T> struct tuple_element<Index, tuple<T...>> : __pick<Index, T...> {};

struct __ignore {
    template <class T> constexpr const __ignore& operator=(const T&) const { return *this; }
};
constexpr __ignore ignore{};

template <class Function, class Tuple, size_t... Index>
constexpr decltype(auto) __apply(Function& function, Tuple& arguments, index_sequence<Index...>) {
    return function(get<Index>(arguments)...);
}

template <class Function, class Tuple>
constexpr decltype(auto) apply(Function&& function, Tuple&& arguments) {
    return __apply(function, arguments, make_index_sequence<tuple_size_v<remove_cvref_t<Tuple>>>());
}

}  // namespace std
