#include <functional>
#include <type_traits>

namespace lib {
template <class T, int N, bool Even = N % 2 == 0> __global__ void fill(T* out) { *out = N; }

template <class F> void with_size(int size, F&& call) {
    switch (size) {
        case 1: return call(std::integral_constant<int, 1>{});
        default: return call(std::integral_constant<int, 2>{});
    }
}

template <class T> struct Tag { using type = T; };
template <class T> void by_tag(Tag<T>) { fill<T, 5><<<1, 1>>>(nullptr); }
}

#define WITH_BOOL(value, NAME, ...)                                       \
    [&] {                                                                 \
        if (value) { constexpr static bool NAME = true; __VA_ARGS__(); }  \
        else { constexpr static bool NAME = false; __VA_ARGS__(); }       \
    }()

template <class T> void run(T* data, int size) {
    lib::with_size(size, [&](auto size) { lib::fill<T, decltype(size)::value><<<1, 1>>>(data); });
    WITH_BOOL(size > 8, IsLarge, [&] {
        auto kernel = &lib::fill<T, 3, IsLarge>;
        kernel<<<1, 1>>>(data);
    });
    auto launch = [=](auto* pointer) { lib::fill<std::remove_pointer_t<decltype(pointer)>, 4><<<1, 1>>>(pointer); };
    launch(data);
    launch(&size);
    std::function<void()> later = [copy = data] { by_tag(lib::Tag<std::remove_pointer_t<decltype(copy)>>{}); };
}

template void run(float*, int);
