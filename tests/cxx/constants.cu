// What the compiler computes equals what the device would.
#include <array>
#include <limits>

#include "log.h"

#define WIDTH 6
#define AREA (WIDTH * WIDTH)
#define LOOSE 1 + 2
#define HALF 0.5
#define ALL (~0u)

enum Colour { Red, Green = 5, Blue };
enum class Wide : unsigned long long { Top = 1ull << 63 };

struct Fraction {
    int top, bottom;
    __host__ __device__ constexpr Fraction(int a, int b) : top(a / gcd(a, b)), bottom(b / gcd(a, b)) {}
    __host__ __device__ static constexpr int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
    __host__ __device__ constexpr Fraction& operator+=(const Fraction& other) {
        return *this = Fraction(top * other.bottom + other.top * bottom, bottom * other.bottom);
    }
};
struct Small { unsigned bits : 3; int sign : 2; };
union Either { int whole; float real; };
struct Base { int base = 4; };
struct Derived : Base { int twice = base * 2; };

__host__ __device__ constexpr Fraction harmonic(int n) {
    Fraction sum(0, 1);
    for (int i = 1; i <= n; ++i) sum += Fraction(1, i);
    return sum;
}
__host__ __device__ constexpr unsigned hash(const char* text) {
    unsigned value = 5381;
    while (*text) value = value * 33 ^ *text++;
    return value;
}
__host__ __device__ constexpr int mixed(int n) {
    int cells[5] = {3, 1}, *end = cells + 5, total = 0;
    for (int* p = cells; p != end; ++p) *p += int(end - p) * n;
    Small small{1, 1};
    small.bits += 9 + n;
    Derived derived{};
    const Base* base = &derived;
    auto add = [&](int x) { total += x; };
    for (int cell : cells) {
        switch (cell % 4) {
        case 0: continue;
        case 1: add(100);
        default: add(cell);
        }
    }
    unsigned char narrow = 250;
    do narrow += 3; while (narrow > 10);
    return total + small.bits + narrow + static_cast<const Derived*>(base)->twice + Either{n}.whole;
}
__host__ __device__ constexpr float tenths(int n) {
    float sum = 0;
    while (n--) sum += 0.1f;
    return sum;
}
struct Primes {
    int at[10] = {};
    __host__ __device__ constexpr Primes() {
        for (int n = 2, found = 0; found < 10; n++) {
            bool is_prime = true;
            for (int i = 0; i < found && is_prime; i++) is_prime = n % at[i];
            if (is_prime) at[found++] = n;
        }
    }
};
template <class T> constexpr T third = T(1) / 3;
template <long long Value> constexpr long long known = Value;

__constant__ Primes primes;
constexpr int area = AREA + 1;

__device__ void test(Log& log, int seed, int*) {
    constexpr Fraction sum = harmonic(6);
    log(sum.top), log(sum.bottom);
    log(known<hash("constant")>), log(hash("constant" + seed));
    log(known<mixed(3)>), log(known<mixed(4)>), log(mixed(seed));
    log(known<(long long)(tenths(30) * 1e9)>), log(tenths(seed) * 1e9);
    log(third<float> * 1e12), log(third<double> * 1e12);
    log(primes.at[seed]);
    constexpr std::array<int, 3> listed{4, 5, 6};
    log(known<listed[1] + listed.size()>), log(listed[seed % 3]);
    log(std::numeric_limits<short>::min()), log(std::numeric_limits<float>::infinity() > 1e38f);

    const int count = WIDTH - 2;
    int cells[count + Blue] = {};
    log(sizeof cells + area), log(LOOSE * 3), log(seed * (LOOSE)), log(seed * HALF * 4), log(ALL >> seed);
    switch (seed) {
    case Green: log(1); break;
    case count: log(2); break;
    case WIDTH + 1: log(3); break;
    }
    log([] { return count * 2; }());
    log(Red - 1 < 0), log((unsigned long long)Wide::Top >> 60);
}
