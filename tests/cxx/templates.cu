// Overloads, namespaces, templates, lambdas and the standard library's traits.
#include <cstdint>
#include <type_traits>
#include <utility>

#include "log.h"

namespace shapes {
struct Point {
    int x = 1, y = 2;
    struct Scale { int by; };
    __device__ Point operator*(Scale scale) const { return {x * scale.by, y * scale.by}; }
    __device__ explicit operator long() const { return x * 100L + y; }
    __device__ friend Point operator-(Point p) { return {-p.x, -p.y}; }
    __device__ static int dimensions() { return 2; }
};
__device__ int norm(Point p, int weight = 3) { return p.x * weight + p.y; }
}  // namespace shapes

__device__ int rank(int) { return 1; }
__device__ int rank(long) { return 2; }
__device__ int rank(double) { return 3; }
__device__ int rank(const void*) { return 4; }
template <class T> __device__ int rank(T*) { return 5; }
template <class T, std::enable_if_t<std::is_class_v<T>, int> = 0> __device__ int rank(T) { return 6; }

template <class T, int N> struct Vector {
    T at[N];
    template <class F> __device__ auto map(F f) const {
        Vector<decltype(f(at[0])), N> result;
        for (int i = 0; i < N; i++) result.at[i] = f(at[i]);
        return result;
    }
};
template <class T> struct Depth { static constexpr int value = 0; };
template <class T> struct Depth<T*> { static constexpr int value = 1 + Depth<T>::value; };
template <> struct Depth<char*> { static constexpr int value = 9; };
template <class T> using Pair = Vector<T, 2>;
template <template <class, int> class Holder> __device__ int size() { return sizeof(Holder<std::int16_t, 3>); }
template <class T, class = void> constexpr bool has_x = false;
template <class T> constexpr bool has_x<T, std::void_t<decltype(T::x)>> = true;

template <class... T> __device__ auto difference(T... x) { return (... - x); }
template <class F, class... T> __device__ void each(F&& f, T&&... x) { (f(std::forward<T>(x)), ...); }
template <int N> [[nodiscard]] __device__ int power(int x) {
    if constexpr (N == 0) return 1;
    else return x * power<N - 1>(x);
}
struct Accumulator {
    int total;
    __device__ auto adder() { return [this](auto x) { total += x; }; }
    __device__ auto snapshot() const { return [*this] { return total; }; }
};

__device__ void test(Log& log, int seed, int* global) {
    using shapes::Point;
    Point point{seed};
    log(long(-point * Point::Scale{3})), log(norm(point) + norm(Point{}, 5) + point.dimensions());
    log(rank('a')), log(rank(1L)), log(rank(1.f)), log(rank(nullptr)), log(rank(global)), log(rank(point));
    Pair<std::uint8_t> pair{{200, std::uint8_t(seed)}};
    auto halves = pair.map([seed](auto x) { return (x + seed) / 2.0f; });
    static_assert(std::is_same_v<decltype(halves), Pair<float>>);
    log(halves.at[0] * 2 + halves.at[1]);
    log(Depth<int**>::value + Depth<char**>::value + size<Vector>() + has_x<Point> + 2 * has_x<int>);
    log(difference(seed, 2u, 3L)), log(power<4>(seed));

    Accumulator accumulator{seed};
    auto before = accumulator.snapshot();
    each(accumulator.adder(), 1, 2.5, 'a');
    auto counter = [next = seed]() mutable { return next++; };
    counter();
    auto copy = counter;
    each([&](int x) { [=, &log] { log(x + seed); }(); }, before(), accumulator.total, copy(), counter());
}
