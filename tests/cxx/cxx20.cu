// What C++20 adds.
#include "log.h"
#include <bit>
#include <concepts>
#include <numbers>
#include <type_traits>

template <class T> concept Small = sizeof(T) <= 2;
template <class T> concept SmallInteger = std::integral<T> && Small<T>;
template <class T, class Result>
concept Measured = requires(const T& shape, int scale) {
    typename T::Unit;
    shape.sides;
    { shape.area(scale) } noexcept -> std::same_as<Result>;
    requires sizeof(T) > 1;
};

struct Square {
    using Unit = int;
    int sides;
    __device__ int area(int scale) const noexcept { return scale * sides; }
};

template <class T> __device__ int kind(T) { return 0; }
template <std::integral T> __device__ int kind(T) { return 1; }
template <SmallInteger T> __device__ int kind(T);
template <class T> requires std::floating_point<T> || std::is_pointer_v<T> __device__ int kind(T) { return 3; }
template <class T> __device__ auto kind(T shape) -> int requires Measured<T, int> { return shape.area(2); }
template <SmallInteger U> __device__ int kind(U) { return 2; }

template <class T> struct Traits { static constexpr int value = 0; };
template <std::integral T> struct Traits<T> { static constexpr int value = 1; };
template <SmallInteger T> struct Traits<T> { static constexpr int value = 2; };

template <int N> struct Vector {
    int parts[N];
    __device__ int last() const requires(N > 2) { return parts[2]; }
    __device__ int last() const { return -1; }
    bool operator==(const Vector&) const = default;
};

__device__ auto sum(std::integral auto first, const auto&... rest) { return (first + ... + rest); }
consteval int square(int x) { return x * x; }
constinit const int limit = square(5);

namespace outer::inline inner { enum class Colour { red, green = 4 }; }

struct Meters {
    int count : 8 = 3;
    explicit(false) __device__ Meters(int count) : count(count) {}
    Meters() = default;
    __device__ bool operator==(const Square& square) const { return count == square.sides; }
    friend bool operator==(Meters, Meters) = default;
};

template <class A, class B> struct Both { A first; B second; };

__device__ void test(Log& log, int seed, int* global) {
    log(kind(nullptr)), log(kind(1)), log(kind('a')), log(kind(1.f)), log(kind(global)), log(kind(Square{seed}));
    log(Traits<float>::value + 3 * Traits<long>::value + 9 * Traits<short>::value);
    log(Measured<Square, int> + 2 * Measured<Square, long> + 4 * Measured<int, int>);
    log(std::regular<Vector<2>> + 2 * std::regular<Square> + 4 * std::totally_ordered<float>);
    log(Vector<3>{1, 2, seed}.last()), log(Vector<2>{}.last());
    log(Vector<2>{1, seed} == Vector<2>{1, 3}), log(Vector<2>{1, seed} != Vector<2>{1, 3});
    log(Square{4} == Meters(seed)), log(Square{4} != Meters(seed)), log(Meters() != seed);
    std::integral auto total = sum(seed, 2L, 'a');
    log(total + square(3) + limit);

    auto size = []<class T, int N>(T (&)[N]) requires Small<T> { return N * sizeof(T); };
    auto sides = [](auto shape) {
        if constexpr (requires { shape.sides; }) return shape.sides;
        else return -1;
    };
    short values[3] = {1, 2, 3};
    log(size(values)), log(sides(Square{.sides = seed})), log(sides(seed));
    for (int index = 0; short value : values) log(value * index++);

    using enum outer::Colour;
    if (seed > int(green)) [[likely]] log(int(red));
    Both both{seed, 2.5};
    Square parenthesised(seed);
    log(both.second * 2 + parenthesised.sides);

    unsigned bits = seed * 0x21000000u;
    log(std::bit_cast<int>(std::numbers::pi_v<float>)), log(std::bit_cast<long>(std::numbers::sqrt2));
    log(std::popcount(bits)), log(std::countl_zero(bits)), log(std::countr_zero(bits)), log(std::bit_floor(bits));
    log(std::bit_ceil(unsigned(seed))), log(std::rotl(bits, seed)), log(std::rotr((unsigned char)seed, 10));
}
