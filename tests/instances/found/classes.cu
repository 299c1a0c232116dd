#include <memory>
#include <stdexcept>
#include <vector>

template <class T, int N> __global__ void fill(T* out) { *out = N; }

struct Task {
    virtual ~Task() {}
    virtual void run() = 0;
};

template <class T> class Buffer : public Task {
public:
    static constexpr int tile = 16;
    Buffer() { fill<T, 1><<<1, 1>>>(data); }
    template <class U> Buffer(U* other) { fill<U, 2><<<1, 1>>>(other); }
    void run() override { fill<T, 3><<<1, 1>>>(this->data); }
    void clear(std::vector<int>::const_iterator);
    void never() { fill<T, 4><<<1, 1>>>(data); }
    template <int N> void scale() const { fill<T, N * tile><<<1, 1>>>(data); }
    void operator+=(int) { fill<T, 6><<<1, 1>>>(data); }

    T* data;
};
template <class T> void Buffer<T>::clear(std::vector<int>::const_iterator) {
    fill<T, 5><<<1, 1>>>(data);
}
template <class T> void operator-(Buffer<T>& a, Buffer<T>&) { fill<T, 7><<<1, 1>>>(a.data); }

// We never read its base.
template <class T> struct Exported : std::runtime_error {
    void first() { second<8>(); }
    template <int N> void second() { fill<T, N><<<1, 1>>>(nullptr); }
};
template struct Exported<char>;

template <class T> struct Traits { static void go(T* p) { fill<T, 9><<<1, 1>>>(p); } };
template <class T> struct Traits<T*> { static void go(T* p) { fill<T, 10><<<1, 1>>>(p); } };

// Kernels as values.
template <auto Kernel> struct Launcher { static void go() { Kernel<<<1, 1>>>(nullptr); } };
template <auto Kernel> void by_argument() { cudaFuncSetCacheConfig(Kernel, cudaFuncCachePreferL1); }
template <class T> constexpr auto chosen = &fill<T, 14>;
template <class T> struct Table {
    static constexpr auto constant = &fill<T, 15>;
    static inline void (*variable)(T*) = fill<T, 17>;
    void (*field)(T*) = fill<T, 18>;
};

void as_values() {
    Launcher<fill<int, 12>>::go();
    by_argument<&fill<int, 13>>();
    chosen<int><<<1, 1>>>(nullptr);
    Table<int>::constant<<<1, 1>>>(nullptr);
    Table<int>::variable<<<1, 1>>>(nullptr);
    Table<int> table;
    table.field<<<1, 1>>>(nullptr);
}

struct Owner {
    Buffer<short> part;
    void use();
};
void Owner::use() { part.scale<2>(); }

struct Functor {
    template <class T> void operator()(T* p) const { fill<T, 11><<<1, 1>>>(p); }
};
template <class F> void apply(F f) { f(static_cast<unsigned*>(nullptr)); }

Task* make(std::vector<int>& all, long* other) {
    Owner owner;
    using Floats = Buffer<float>;
    Floats floats, converted(other);
    floats.clear(all.begin());
    floats += 1;
    floats - converted;
    auto doubles = std::make_unique<Buffer<double>>();
    doubles->scale<3>();
    Traits<int*>::go(all.data());
    apply(Functor());
    return new Buffer<int>;
}
