// nvcc accepts these claims; a host's compiler may not.
template <class T> __device__ void instance(double wide, char narrow) {
    auto known = [=] { if constexpr (sizeof(T) == 1) return wide; else return narrow; };
    auto open = [=](auto u) { if constexpr (sizeof u == 1) return wide; else return narrow; };
    static_assert(sizeof known == 1 && sizeof open == 16);
    known(), open(1);
}

__global__ void claims(double wide, char narrow) {
    instance<int>(wide, narrow);
    auto plain = [=] { if constexpr (false) return wide; else return narrow; };
    constexpr const int* none = nullptr;
    auto pointer = [=] { return none; };
    static_assert(sizeof plain == 16 && sizeof pointer == 1);
    pointer();
}

struct Sink {
    __device__ Sink(const int&) {}
    __device__ void bind(const int&) const {}
    __device__ void copy(int) const {}
    __device__ void operator()(const int&) const {}
};

__global__ void constants(Sink* sink) {
    constexpr int size = 3;
    auto member = [=] { sink->bind(size); };
    auto value = [=] { sink->copy(size); };
    auto call = [=] { (*sink)(size); };
    auto constructor = [=] { return Sink(size); };
    static_assert(sizeof member == 16 && sizeof value == 8 && sizeof call == 16 && sizeof constructor == 4);
    member(), value(), call(), constructor();
}

__device__ int mixed(int, int) { return 1; }
__device__ int mixed(const double&, double) { return 2; }

__global__ void values_of_constants(int* out) {
    const int n = 3;
    auto inner = [=] { auto copy = [](int value) { return value; }; return copy(n); };
    auto overload = [=] { return mixed(n, 1); };
    auto listed = [=, &n](auto bind) { return bind(n); };
    auto nested = [=] { return [n] { return n; }(); };
    static_assert(sizeof inner == 1 && sizeof overload == 1 && sizeof listed == 8 && sizeof nested == 4);
    auto dropped = [=] { (void)n; };
    static_assert(sizeof dropped == 4);
    // Only its size is in doubt.
    auto bound = [=] { return [](const int& value) { return value; }(n); };
    *out = bound();
}
