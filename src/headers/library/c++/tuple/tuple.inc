// A tuple, over the `__storage` of `TUPLE_NAMESPACE`, which includes this.

template <class... T> struct tuple : __storage<T...> {
    constexpr tuple() {}
    template <bool HasElements = sizeof...(T) != 0, ::std::enable_if_t<HasElements, int> = 0>
    constexpr tuple(const T&... values) : __storage<T...>(0, values...) {}
    constexpr tuple(const tuple&) = default;
    template <class... U>
    constexpr tuple(const tuple<U...>& other) : tuple(other, ::std::index_sequence_for<U...>()) {}

    constexpr tuple& operator=(const tuple& other) {
        return assign(other, ::std::index_sequence_for<T...>());
    }
    template <class... U> constexpr tuple& operator=(const tuple<U...>& other) {
        return assign(other, ::std::index_sequence_for<T...>());
    }
    template <class A, class B> constexpr tuple& operator=(const ::std::pair<A, B>& other) {
        element<0>() = other.first;
        element<1>() = other.second;
        return *this;
    }

    template <size_t Index> constexpr ::std::__nth<Index, T...>& element() {
        return static_cast<::std::__leaf<Index, ::std::__nth<Index, T...>>&>(*this).value;
    }
    template <size_t Index> constexpr const ::std::__nth<Index, T...>& element() const {
        return static_cast<const ::std::__leaf<Index, ::std::__nth<Index, T...>>&>(*this).value;
    }

private:
    template <class Other, size_t... Index>
    constexpr tuple(const Other& other, ::std::index_sequence<Index...>)
        : __storage<T...>(0, other.template element<Index>()...) {}

    template <class Other, size_t... Index>
    constexpr tuple& assign(const Other& other, ::std::index_sequence<Index...>) {
        ((element<Index>() = other.template element<Index>()), ...);
        return *this;
    }
};

template <size_t Index, class... T> constexpr ::std::__nth<Index, T...>& get(tuple<T...>& all) {
    return all.template element<Index>();
}

template <size_t Index, class... T>
constexpr const ::std::__nth<Index, T...>& get(const tuple<T...>& all) {
    return all.template element<Index>();
}

template <size_t Index, class... T> constexpr ::std::__nth<Index, T...>&& get(tuple<T...>&& all) {
    return static_cast<::std::__nth<Index, T...>&&>(all.template element<Index>());
}

template <class... T> constexpr tuple<T...> make_tuple(T... values) {
    return tuple<T...>(values...);
}

template <class... T> constexpr tuple<T&...> tie(T&... variables) {
    return tuple<T&...>(variables...);
}

// The sign of the first difference from `Index` on.
template <size_t Index, class... T>
constexpr int __order(const tuple<T...>& a, const tuple<T...>& b) {
    if constexpr (Index == sizeof...(T)) {
        return 0;
    } else {
        if (a.template element<Index>() < b.template element<Index>()) return -1;
        if (b.template element<Index>() < a.template element<Index>()) return 1;
        return __order<Index + 1>(a, b);
    }
}

template <class A, class B, size_t... Index>
constexpr bool __equal(const A& a, const B& b, ::std::index_sequence<Index...>) {
    return ((a.template element<Index>() == b.template element<Index>()) && ...);
}

template <class... T, class... U>
constexpr bool operator==(const tuple<T...>& a, const tuple<U...>& b) {
    return TUPLE_NAMESPACE::__equal(a, b, ::std::index_sequence_for<T...>());
}

template <class... T> constexpr bool operator<(const tuple<T...>& a, const tuple<T...>& b) {
    return __order<0>(a, b) < 0;
}

ORDERINGS(template <class... T>, tuple<T...>)

template <class... T> tuple(T...) -> tuple<T...>;
