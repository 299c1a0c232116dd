#include <algorithm>
#include <array>
#include <functional>
#include <initializer_list>
#include <new>
#include <numeric>
#include <tuple>
#include <utility>

#include "check.h"

struct Point {
    int x, y;
    __device__ Point(int x, int y) : x(x), y(y) {}
};

struct Counted {
    int copies = 0;
    __device__ Counted(int) {}
    __device__ Counted(const Counted& other) : copies(other.copies + 1) {}
};

__device__ int sum(std::initializer_list<int> values) {
    return std::accumulate(values.begin(), values.end(), 0);
}

__device__ std::tuple<int, float, char> three(int first) { return {first, 2.5f, 'c'}; }

static_assert(sizeof(std::array<short, 3>) == 6 && sizeof(std::tuple<char, char, int>) == 8);

__device__ int check(int one) {
    int a = one, b = 2;
    std::swap(a, b);
    CHECK(a == 2 && b == 1 && std::exchange(a, 7) == 2 && std::move(a) == 7);
    CHECK(&std::min(one, b) == &one && &std::max(one, b) == &one && std::clamp(a, 0, 5) == 5);
    CHECK(std::max({one, 9, 3}) == 9 && sum({one, 2, 3}) == 6);
    CHECK(std::plus<int>()(a, b) == 8 && std::greater<>()(a, 6.5));

    std::array<int, 4> values = {one, 5, 3};
    CHECK(values.size() == 4 && values.back() == 0 && std::get<1>(values) == 5);
    CHECK(*std::max_element(values.begin(), values.end()) == 5);
    std::iota(values.begin(), values.end(), one);
    CHECK(std::lower_bound(values.begin(), values.end(), 3) - values.data() == 2);
    std::reverse(std::begin(values), std::end(values));
    CHECK(values == std::array<int, 4>{4, 3, 2, 1});
    CHECK(std::accumulate(values.rbegin() + 1, values.rend(), 0, std::minus<>()) == -9);
    auto [w, x, y, z] = values;
    CHECK(w * x * y * z == 24);

    const auto pair = std::make_pair(one, 0.5f);
    auto [first, second] = pair;
    CHECK(first == 1 && second == 0.5f && pair < std::make_pair(1, 1.0f));
    std::pair<int, Counted> direct(one, 2);
    CHECK(direct.second.copies == 0 && std::make_pair(1, direct.second).second.copies == 1);

    auto all = three(one);
    auto [integer, real, letter] = all;
    CHECK(integer == 1 && real == 2.5f && letter == 'c');
    CHECK((char*)&std::get<0>(all) - (char*)&all == 8);
    std::tie(a, std::ignore, letter) = three(4);
    CHECK(a == 4 && std::make_tuple(1, 2) < std::make_tuple(one, 3) && all == three(1));
    CHECK(std::apply([](int p, int q) { return p - q; }, std::make_tuple(5, one)) == 4);

    alignas(Point) char storage[sizeof(Point)];
    CHECK((new (storage) Point(one, 2))->y == 2);
    return 0;
}
