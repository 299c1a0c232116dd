#include <type_traits>
__device__ int mixed(int, int);
__device__ int mixed(const double&, double);
struct Sum { __device__ int operator+(const int& value) const { return value; } };
template <class T> struct Box { T held[2]; };

__global__ void inner_callee(int* out) {
    const int n = 3;
    auto f = [=] { auto bind = [](const int& r) { return r; }; return bind((n)); };
    *out = sizeof f; // unsupported
}

__global__ void overloads(int* out) {
    constexpr double d = 2;
    auto f = [=] { return mixed(d, 1.0); };
    *out = sizeof(Box<decltype(f)>); // unsupported
}

__global__ void nested_operator(int* out) {
    const int n = 3;
    auto f = [&] { return [&] { return Sum() + n; }(); };
    *out = alignof(decltype(f)); // unsupported
}

__global__ void temporary(int* out) {
    const int n = 3;
    auto f = [=] { const double& wide = n; return wide; };
    *out = std::is_empty_v<decltype(f)>; // unsupported
}

__global__ void generic(int* out) {
    const int n = 3;
    auto f = [=](auto bind) { return bind(n); };
    *out = sizeof f; // unsupported
}
