// Where the elements of a tuple lie.

#ifdef __CU2CL_HOST__
template <class T> struct __takes_no_room : ::std::is_empty<T> {};
#else
template <class T> struct __takes_no_room : ::std::bool_constant<::std::__has_no_data<T>> {};
#endif
template <class T, class... U> struct __takes_no_room<tuple<T, U...>> : ::std::false_type {};

// Stands for a value that a constructor was not given.
template <size_t> struct [[cu2cl::complete]] __absent {};

// A leading `int` tells the constructors from values from the default and copying ones.
template <size_t Index, class T, bool = __takes_no_room<T>::value> struct __leaf {
    T value;
    constexpr __leaf() : value() {}
    template <size_t N> constexpr __leaf(int, __absent<N>&&) : value() {}
    template <class U> constexpr __leaf(int, U&& from) : value(static_cast<U&&>(from)) {}
    constexpr T& __held() { return value; }
    constexpr const T& __held() const { return value; }
};
template <size_t Index, class T> struct __leaf<Index, T, true> : private T {
    constexpr __leaf() : T() {}
    template <size_t N> constexpr __leaf(int, __absent<N>&&) : T() {}
    template <class U> constexpr __leaf(int, U&& from) : T(static_cast<U&&>(from)) {}
    constexpr T& __held() { return *this; }
    constexpr const T& __held() const { return *this; }
};

#ifdef CU2CL_LAST_ELEMENT_FIRST
template <size_t Index, class... T> struct __leaves;
// libstdc++ keeps even an empty element as a member, of a base of its own.
template <size_t Index, class First, class... Rest>
struct [[cu2cl::nonstandard_layout]] __leaves<Index, First, Rest...>
    : __leaves<Index + 1, Rest...>, __leaf<Index, First> {
    constexpr __leaves() {}
    template <class U, class... V>
    constexpr __leaves(int, U&& first, V&&... rest)
        : __leaves<Index + 1, Rest...>(0, static_cast<V&&>(rest)...),
          __leaf<Index, First>(0, static_cast<U&&>(first)) {}
};
// The chain ends without an empty base, which could not share an address with a nested tuple's.
template <size_t Index, class Last> struct __leaves<Index, Last> : __leaf<Index, Last> {
    constexpr __leaves() {}
    template <class U>
    constexpr __leaves(int, U&& last) : __leaf<Index, Last>(0, static_cast<U&&>(last)) {}
};
template <class... T> using __storage = __leaves<0, T...>;
#else
template <class Indices, class... T> struct __leaves;
template <size_t... Index, class... T>
struct __leaves<::std::index_sequence<Index...>, T...> : __leaf<Index, T>... {
    constexpr __leaves() {}
    template <class... U>
    constexpr __leaves(int, U&&... values) : __leaf<Index, T>(0, static_cast<U&&>(values))... {}
};
template <class... T> using __storage = __leaves<::std::index_sequence_for<T...>, T...>;
#endif
