// CUB: the operations that its reductions and scans take.
#pragma cu2cl needs cub

namespace cub {

struct Sum {
    template <class A, class B> constexpr auto operator()(A a, B b) const { return a + b; }
};

struct Max {
    template <class A, class B> constexpr auto operator()(A a, B b) const { return b > a ? b : a; }
};

struct Min {
    template <class A, class B> constexpr auto operator()(A a, B b) const { return b < a ? b : a; }
};

template <class Key, class Value>
struct [[cu2cl::complete("Key", "Value", "operator!=")]] KeyValuePair {
    Key key;
    Value value;

    KeyValuePair() {}
    constexpr KeyValuePair(Key key, Value value) : key(key), value(value) {}
};

// Of equal values, these keep the one with the smaller key.
struct ArgMax {
    template <class Pair> constexpr Pair operator()(Pair a, Pair b) const {
        return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a;
    }
};

struct ArgMin {
    template <class Pair> constexpr Pair operator()(Pair a, Pair b) const {
        return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a;
    }
};

struct NullType {
    NullType() = default;
    template <class T> constexpr explicit NullType(const T&) {}
};

}  // namespace cub
