#include "same.h"

template <class T, int N = 4> struct Vec;
template <class T, int N> struct Vec {
    static constexpr int kind = 0;
    static const int limit;
    constexpr int size() const;
    template <class U> static constexpr int widen(U);
    template <int M> struct Inner { static constexpr int sum = N + M; };
    template <class U> using With = Vec<U, N>;
};
template <class T> struct Vec<T*, 4> { static constexpr int kind = 1; constexpr int size() const; };
template <class T, int N> struct Vec<const T*, N> { static constexpr int kind = 2; };
template <class T> struct Vec<const T*, 4> { static constexpr int kind = 3; };
template <> struct Vec<char, 1> { static constexpr int kind = 4; constexpr int size() const; };
template <> constexpr int Vec<short, 2>::size() const { return 99; }
template <class U, int M> constexpr int Vec<U, M>::size() const { return M; }
template <class U> constexpr int Vec<U*, 4>::size() const { return -int(sizeof(U)); }
constexpr int Vec<char, 1>::size() const { return 77; }
template <class U, int M> template <class V> constexpr int Vec<U, M>::widen(V) { return sizeof(V) * M; }
template <class U, int M> const int Vec<U, M>::limit = M * 10;
template <> const int Vec<bool, 1>::limit = -1;

template <class... T> struct List {};
template <class L> struct Length;
template <template <class...> class L, class... T> struct Length<L<T...>> : Tag<sizeof...(T)> {};
template <class A, class B> struct Join;
template <class... A, class... B> struct Join<List<A...>, List<B...>> { using type = List<A..., B...>; };
template <class F> struct Result;
template <class R, class... A> struct Result<R (*)(A...)> { using type = List<R, A...>; };
template <int... N> constexpr int sum() { return (0 + ... + N); }
template <class... T> constexpr int nested(T... x) { return ((sum<sizeof(T)...>() * x) + ...); }
template <class... T> constexpr int right(T... x) { return (x - ... - 100); }
template <auto V> struct Constant { using type = decltype(V); };
template <class T> constexpr T scale = T(2);
template <> constexpr float scale<float> = 0.5f;
template <class T> constexpr int scale<T*> = 7;

template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0> Tag<1> sort(T);
template <class T, std::enable_if_t<!std::is_integral<T>::value, int> = 0> Tag<2> sort(T);
template <class T> typename std::enable_if<(sizeof(T) > 4), Tag<1>>::type bulk(T);
template <class T> typename std::enable_if<(sizeof(T) <= 4), Tag<2>>::type bulk(T);
template <class T> auto probe(T t, int) -> decltype(t.size(), Tag<1>());
template <class T> Tag<2> probe(T, long);
template <class T, int N> Tag<N> extent(const Vec<T, N>&);
template <class T, unsigned N> Tag<N> extent(T (&)[N]);
template <class To, class From> To convert(From, To = To());
struct Heir : Vec<int, 3> {};

template <class T> struct Outer { struct Inner; friend Tag<6> befriended(Outer<int>); };
template <class U> struct Outer<U>::Inner { U three[3]; };
constexpr int shadowed = 1;
template <class T> struct Parent { static constexpr int shadowed = 2; typedef T type; };
template <class T> struct Offspring : Parent<T> {
    static constexpr int outer = shadowed, inner = Offspring::shadowed;
    using typename Parent<T>::type;
};
template <class T> struct Box { T value; constexpr Box(T value) : value(value) {} };
template <class T> constexpr int which() { return 0; }
template <> constexpr int which<int>() { return 1; }

__global__ void claims() {
    static_assert(Vec<int>::kind == 0 && Vec<int*>::kind == 1 && Vec<const int*, 2>::kind == 2, "");
    static_assert(Vec<const int*>::kind == 3 && Vec<char, 1>::kind == 4, "");
    static_assert(Vec<int>().size() == 4 && Vec<double*>().size() == -8, "");
    static_assert(Vec<short, 2>().size() == 99 && Vec<char, 1>().size() == 77, "");
    static_assert(Vec<int, 3>::widen(1.0) == 24 && Vec<int, 3>::limit == 30 && Vec<int>::Inner<5>::sum == 9, "");
    static_assert(Vec<bool, 1>::limit == -1, "");
    IS((Vec<int, 2>::With<float>()), Vec<float, 2>);
    static_assert(Length<List<>>::value == 0 && Length<List<int, int>>::value == 2, "");
    IS((Join<List<int>, List<char, bool>>::type()), List<int, char, bool>);
    IS(Result<int (*)(float, char)>::type(), List<int, float, char>);
    static_assert(sum<>() == 0 && sum<1, 2, 3>() == 6 && nested('\1', 2) == 15 && right(1, 2) == 99, "");
    IS(Constant<'a'>::type(), char);
    static_assert(scale<int> == 2 && scale<float> == 0.5f && scale<char*> == 7, "");
    static_assert(sizeof(Outer<short>::Inner) == 6, "");
    PICKS(befriended(Outer<int>()), 6);
    auto plain = [](int x) { return x * 0.5f; };
    IS(+plain, float (*)(int));
    int three[3];
    PICKS(sort(1), 1); PICKS(sort(1.f), 2); PICKS(bulk(1.0), 1); PICKS(bulk(1), 2);
    PICKS(probe(Vec<int>(), 0), 1); PICKS(probe(1, 0), 2); PICKS(extent(Heir()), 3); PICKS(extent(three), 3);
    IS(convert<float>(1), float); IS(convert(1, 'a'), char);
    static_assert(Offspring<int>::outer == 1 && Offspring<int>::inner == 2, "");
    IS(Offspring<char>::type(), char);
    constexpr Box box(2.5);
    IS(box, const Box<double>);
    static_assert(which<int>() == 1 && which<long>() == 0, "");
    constexpr auto twice = [](auto x) { return x + x; };
    static_assert(twice(2) == 4 && twice(0.25) == 0.5, "");
}

Tag<6> befriended(Outer<int>) { return {}; }
