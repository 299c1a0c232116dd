// GNU's extensions, 128-bit integers, and corners of C++17.
#include "log.h"
#include <array>
#include <numeric>
#include <tuple>
#include <type_traits>

typedef unsigned __int128 u128;

__device__ void log_wide(Log& log, u128 value) { log((long long)value), log(value >> 64); }

__device__ void wide_integers(Log& log, int seed) {
    static_assert(sizeof(u128) == 16 && alignof(__int128_t) == 16 && (u128(1) << 100) / 3 > ~0ull);
    unsigned long long a = 0x9E3779B97F4A7C15ull * (seed + 1), b = ~0ull - seed;
    u128 product = (u128)a * b;
    __int128 negative = -__int128(product >> 3);
    log_wide(log, product), log_wide(log, product * product + a - 7), log_wide(log, ~product ^ b);
    log_wide(log, product % b), log_wide(log, product / (seed + 3)), log_wide(log, u128(a) / 10);
    log_wide(log, -u128(1) % (product | u128(1) << 127));
    log_wide(log, negative / -977), log_wide(log, negative % 977), log_wide(log, negative & -256);
    for (int count : {0, 1, 63, 64, 65, 127}) {
        log_wide(log, product << count), log_wide(log, product >> count), log_wide(log, negative >> count);
    }
    log((negative < 0) + 2 * (negative < product) + 4 * (a <= product) + 8 * !product + 16 * (product && a));
    log(double(negative) / 0x1p70), log(float(product) / 0x1p70f), log_wide(log, __int128(-1e30 * seed));
    u128 counter = ~0ull;
    counter++, counter += seed, counter <<= 2, --counter;
    a += counter >> 60;
    unsigned low = counter;
    log_wide(log, counter), log(a), log(low), log_wide(log, seed & 1 ? counter : 0);
}

template <class T> struct Box {
    using Value = T;
    T value;
    __device__ Box(Value value) : value(value) {}
    __device__ Box(T* pointer, int index) : value(pointer[index]) {}
    template <class U> __device__ Box(T first, U*, U second) : value(first + second) {}
};
Box(char) -> Box<int>;
template <class T> Box(T, T*, T) -> Box<long>;

template <int Steps = 5> struct Camera {
    struct Settings { int zoom; };
    int zoom;
    __device__ Camera(const Settings& settings) : zoom(settings.zoom * Steps) {}
};

template <class... T> struct Overloaded : T... { using T::operator()...; };
template <class... T> Overloaded(T...) -> Overloaded<T...>;

__device__ void guides(Log& log, int seed, int* global) {
    short narrow = seed;
    log(sizeof Box(narrow)), log(sizeof Box('a')), log(sizeof Box(&narrow, 0)), log(sizeof Box(Box(narrow)));
    log(sizeof Box(narrow, global, 1)), log(sizeof Box(1, global, 1));
    Camera<>::Settings settings{seed};
    log(Camera(settings).zoom);
    Overloaded visit{[](int) { return 1; }, [seed](float) { return seed; }};
    std::array list{1, 2, seed};
    std::tuple parts{1, 2.5f};
    log(visit(1.f) + 10 * visit(1)), log(list.size() + list[2]), log(std::get<1>(parts) * 2);
}

__device__ int scale(int x) { return 2 * x; }
__device__ float scale(float x) { return 3 * x; }
template <class T, T (*Function)(T)> __device__ T apply(T x) { return Function(x); }

constexpr int primes[] = {2, 3, 5, 7};
constexpr auto& table = primes;
constexpr const int& third = primes[2];

constexpr double operator""_half(long double x) { return x / 2; }
constexpr int operator""_half(unsigned long long x) { return x / 2; }

template <class T> struct Outer { template <int N> struct Inner; };
template <class T> template <int N> struct Outer<T>::Inner { enum { value = N * sizeof(T) }; };

template <class T> struct HasSize {
    template <class U> static char test(decltype(&U::size));
    template <class U> static long test(...);
    static constexpr bool value = sizeof(test<T>(0)) == 1;
};

template <class T> struct Digits {
    int value = 0;
    __device__ Digits(std::initializer_list<T> list) { for (T digit : list) value = 10 * value + digit; }
    __device__ Digits(T digit, int count) : value(digit * count) {}
    __device__ Digits(const Digits& other) : value(-other.value) {}
};
struct Code : Digits<int> { using Digits::Digits; };
__device__ int read(const Digits<int>& digits) { return digits.value; }

constexpr std::array<int, 2> bounds{3, 9};
template <const std::array<int, 2>& Bounds> __device__ int width() { constexpr int w = Bounds[1] - Bounds[0]; return w; }

struct Sized { int size() const; };

struct Copied {
    int values[2];
    __device__ Copied& operator=(const Copied&);
};
__device__ Copied& Copied::operator=(const Copied&) = default;

__device__ void test(Log& log, int seed, int* global) {
    wide_integers(log, seed);
    guides(log, seed, global);

    int calls = seed;
    log(seed ?: 9), log(calls-- ?: 2.5 * 2), log(calls);
    switch (seed * 20) {
        case 0 ... 20: log(1); break;
        case 'A' ... 'Z': log(2);
        default: log(3);
    }
    global[0] = seed;
    __typeof__(global[0]) saved = global[0]++;
    __typeof__(int*) first = global, second = first + 1;
    log(saved), log(*first), log(second - global);
    int designated[4] = {[0] = seed, [1] = 5, 6};
    for (int value : designated) log(value);

    log(apply<int, scale>(seed)), log(apply<float, &scale>(seed)), log(table[seed & 3] + third);
    log(3.0_half * 2 + 7_half), log(Outer<short>::Inner<3>::value), log(std::lcm(-seed, 6L));
    log(HasSize<std::tuple<>>::value), log(HasSize<Sized>::value);
    log(Digits{seed, 2}.value), log(Digits(seed, 2).value), log(read({1, seed, 3})), log(Code{4, 5}.value);
    log(width<bounds>());
    Copied from{{seed, 2}}, to;
    to = from;
    log(to.values[0] + to.values[1]);
}
