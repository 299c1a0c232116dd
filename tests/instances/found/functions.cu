#include <cstdio>
#include <map>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

template <class T, int N = 1> __global__ void fill(T* out) { *out = N; }

// Callers in the file, through several templates, with a constant on the way.
template <class T, int N> void launch(T* data) { fill<T, N><<<1, 1>>>(data); }
template <class T> void choose(T* data, const std::string& how, std::FILE* log = nullptr) {
    constexpr int size = sizeof(T) * 2;
    const int twice = size * 2;
    using Element = T;
    if (how == "small") launch<Element, size>(data);
    else launch<T, twice>(data);
}

// Explicit instantiations and specialisations.
template <class T> void exported(const T* data, std::map<int, int>::iterator) {
    fill<<<1, 1>>>(const_cast<T*>(data));
}
template void exported(const short*, std::map<int, int>::iterator);
template <> void exported<char>(const char*, std::map<int, int>::iterator) {
    fill<char, 7><<<1, 1>>>(nullptr);
}

// Another file has this one.
template <class T> void elsewhere(T* data) { fill<T, 99><<<1, 1>>>(data); }
extern template void elsewhere<float>(float*);

// Recursion that a specialisation or `if constexpr` ends.
template <int N> void halve(int* data) {
    fill<int, N><<<1, 1>>>(data);
    halve<N / 2>(data);
}
template <> void halve<10>(int*) {}
template <int N> void count(long* data) {
    if constexpr (N > 0) {
        count<N - 1>(data);
    } else {
        fill<long, N><<<1, 1>>>(data);
    }
}

// Overloads, and substitution failure.
template <class T> std::enable_if_t<std::is_floating_point<T>::value> pick(T* p) { launch<T, 31>(p); }
template <class T> std::enable_if_t<std::is_integral<T>::value> pick(T* p) { launch<T, 32>(p); }
template <class T> void order(T) { static_assert(sizeof(T) == 0); launch<int, 50>(nullptr); }
template <class T> void order(T* p) { launch<T, 51>(p); }

// Packs.
template <int... Ns> void each(unsigned* data, std::integer_sequence<int, Ns...>) {
    (launch<unsigned, Ns>(data), ...);
}
template <class... Ts> void forward(Ts&&... all) { pick(std::forward<Ts>(all)...); }

void run(float* data, std::vector<double>& values, int* numbers, int n) {
    choose(data + n, "small");
    try {
        choose(values.data(), "large", stderr);
    } catch (...) {
        pick(&values[0]);
    }
    exported("text", {});
    elsewhere(data);
    halve<40>(numbers);
    count<3>(nullptr);
    forward(numbers);
    order(data);
    each(nullptr, std::integer_sequence<int, 60, 61>());
    each(nullptr, std::integer_sequence<int>());
    void (*pointer)(unsigned char*) = fill;
    void (*table[])(int*) = {launch<int, 70>, &launch<int, 71>};
    cudaFuncSetCacheConfig(fill<bool, 72>, cudaFuncCachePreferL1);
}
