// libcu++'s atomics, over CUDA's atomic functions. Every order but the relaxed one is served as the
// sequentially consistent one, by fences of the atomic's scope.
#pragma cu2cl needs cuda_atomic
#include "waiting.inc"

#define CU2CL_ORDERS(item) item(relaxed) item(consume) item(acquire) item(release) item(acq_rel) item(seq_cst)
#define CU2CL_ENUMERATOR(name) memory_order_##name,
#define CU2CL_IMPORT(name) using std::memory_order_##name;
#define CU2CL_ORDER memory_order order = memory_order_seq_cst

// Does `operation` between the fences that `order` asks for.
#define CU2CL_FENCED(name, operation)      \
    T name(T operand, CU2CL_ORDER) const { \
        fence(order);                      \
        T old = operation;                 \
        fence(order);                      \
        return old;                        \
    }

// The host has a loop in the place of each of the device's functions.
#ifdef __CU2CL_HOST__
#define CU2CL_UPDATE(function, result) update([=](T old) { return result; })
#else
#define CU2CL_UPDATE(function, result) from_bits(function(bits(), to_bits(operand)))
#endif

// The operators, for a class whose `fetch_…` functions have these qualifiers.
#define CU2CL_ASSIGNMENT(op, name, qualifiers) \
    T operator op##=(T operand) qualifiers { return name(operand) op operand; }
#define CU2CL_OPERATORS(qualifiers)                                                       \
    operator T() const { return load(); }                                                 \
    T operator=(T value) qualifiers { return store(value), value; }                       \
    T operator++() qualifiers { return fetch_add(1) + 1; }                                \
    T operator--() qualifiers { return fetch_sub(1) - 1; }                                \
    T operator++(int) qualifiers { return fetch_add(1); }                                 \
    T operator--(int) qualifiers { return fetch_sub(1); }                                 \
    CU2CL_ASSIGNMENT(+, fetch_add, qualifiers) CU2CL_ASSIGNMENT(-, fetch_sub, qualifiers) \
    CU2CL_ASSIGNMENT(&, fetch_and, qualifiers) CU2CL_ASSIGNMENT(|, fetch_or, qualifiers)  \
    CU2CL_ASSIGNMENT(^, fetch_xor, qualifiers)

namespace cuda {

namespace std {
#ifndef __CU2CL_HOST__
enum memory_order { CU2CL_ORDERS(CU2CL_ENUMERATOR) };
#endif
}
using std::memory_order;
CU2CL_ORDERS(CU2CL_IMPORT)

enum thread_scope {
    thread_scope_system = 0,
    thread_scope_device = 1,
    thread_scope_block = 2,
    thread_scope_thread = 10
};

inline void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
#ifdef __CU2CL_HOST__
    ::std::atomic_thread_fence(order);
#else
    if (order == memory_order_relaxed) return;
    if (scope == thread_scope_system) __threadfence_system();
    else __threadfence();
#endif
}

template <class T, thread_scope Scope = thread_scope_system> class atomic_ref {
    T* address;

#ifdef __CU2CL_HOST__
    static void fence(memory_order order) { ::std::atomic_thread_fence(order); }

    T read() const {
        T value;
        __atomic_load(address, &value, __ATOMIC_RELAXED);
        return value;
    }

    bool replace(T& expected, T desired) const {
        return __atomic_compare_exchange(address, &expected, &desired, false, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED);
    }

    template <class Change> T update(Change change) const {
        T old = read();
        while (!replace(old, change(old))) {
        }
        return old;
    }

    T add(T operand) const { return CU2CL_UPDATE(atomicAdd, old + operand); }

    static bool differ(T a, T b) { return __builtin_memcmp(&a, &b, sizeof(T)) != 0; }
#else
    static_assert((::std::is_arithmetic_v<T> || ::std::is_enum_v<T>) && sizeof(T) >= 4,
                  "atomics are translated only for numbers and enumerations of 4 or 8 bytes");
    using Bits = ::std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

    Bits* bits() const { return (Bits*)address; }

    static void fence(memory_order order) {
        if (order == memory_order_relaxed) return;
        if constexpr (Scope == thread_scope_system) __threadfence_system();
        else __threadfence();
    }

    static Bits to_bits(T value) {
        if constexpr (::std::is_same_v<T, float>) return __float_as_uint(value);
        else if constexpr (::std::is_same_v<T, double>) return __double_as_longlong(value);
        else return Bits(value);
    }

    static T from_bits(Bits value) {
        if constexpr (::std::is_same_v<T, float>) return __uint_as_float(value);
        else if constexpr (::std::is_same_v<T, double>) return __longlong_as_double(value);
        else return T(value);
    }

    static bool differ(T a, T b) { return to_bits(a) != to_bits(b); }

    T read() const { return from_bits(atomicAdd(bits(), (Bits)0)); }

    bool replace(T& expected, T desired) const {
        Bits wanted = to_bits(expected), found = atomicCAS(bits(), wanted, to_bits(desired));
        if (found != wanted) expected = from_bits(found);
        return found == wanted;
    }

    T add(T operand) const {
        if constexpr (::std::is_integral_v<T>) return CU2CL_UPDATE(atomicAdd, old + operand);
        else return atomicAdd(address, operand);
    }
#endif

    T bound(T operand, bool is_upper) const {
        T old = load(memory_order_relaxed);
        while ((is_upper ? operand < old : old < operand) &&
               !compare_exchange_weak(old, operand, memory_order_relaxed)) {
        }
        return old;
    }

public:
    using value_type = T;

    explicit atomic_ref(T& object) : address(&object) {}
    atomic_ref(const atomic_ref&) = default;
    atomic_ref& operator=(const atomic_ref&) = delete;

    T load(CU2CL_ORDER) const {
        fence(order);
        T value = read();
        fence(order);
        return value;
    }

    void store(T value, CU2CL_ORDER) const { exchange(value, order); }

    CU2CL_FENCED(exchange, CU2CL_UPDATE(atomicExch, operand))
    CU2CL_FENCED(fetch_add, add(operand))
    CU2CL_FENCED(fetch_sub, add(-operand))
    CU2CL_FENCED(fetch_and, CU2CL_UPDATE(atomicAnd, old & operand))
    CU2CL_FENCED(fetch_or, CU2CL_UPDATE(atomicOr, old | operand))
    CU2CL_FENCED(fetch_xor, CU2CL_UPDATE(atomicXor, old ^ operand))
    CU2CL_FENCED(fetch_min, bound(operand, true))
    CU2CL_FENCED(fetch_max, bound(operand, false))

    bool compare_exchange_strong(T& expected, T desired, CU2CL_ORDER,
                                 memory_order on_failure = memory_order_relaxed) const {
        if (on_failure != memory_order_relaxed) order = on_failure;
        fence(order);
        bool is_replaced = replace(expected, desired);
        fence(order);
        return is_replaced;
    }

    template <class... Orders>
    bool compare_exchange_weak(T& expected, T desired, Orders... orders) const {
        return compare_exchange_strong(expected, desired, orders...);
    }

    // A waiting thread polls, so it needs no notice.
    void wait(T old, CU2CL_ORDER) const {
        CU2CL_WAIT_UNTIL(differ(read(), old))
        fence(order);
    }
    void notify_one() const {}
    void notify_all() const {}

    CU2CL_OPERATORS(const)
};

#define CU2CL_FORWARD(Result, name) \
    Result name(T operand, CU2CL_ORDER) { return atomic_ref<T, Scope>(object).name(operand, order); }
#define CU2CL_FORWARD_EXCHANGE(name)                                                 \
    template <class... Orders> bool name(T& expected, T desired, Orders... orders) { \
        return atomic_ref<T, Scope>(object).name(expected, desired, orders...);      \
    }

// libcu++ gives a small value a whole word, and a default constructor that is not trivial.
template <bool IsSmall> struct __atomic_base {};
template <> struct __atomic_base<true> { constexpr __atomic_base() {} };

template <class T, thread_scope Scope = thread_scope_system> class atomic : __atomic_base<(sizeof(T) < 4)> {
    alignas(sizeof(T) < 4 ? 4 : alignof(T)) T object;

public:
    using value_type = T;

    atomic() = default;
    atomic(const atomic&) = delete;
    atomic& operator=(const atomic&) = delete;
    constexpr atomic(T value) : object(value) {}

    T load(CU2CL_ORDER) const { return atomic_ref<T, Scope>(const_cast<T&>(object)).load(order); }
    void wait(T old, CU2CL_ORDER) const { atomic_ref<T, Scope>(const_cast<T&>(object)).wait(old, order); }
    void notify_one() {}
    void notify_all() {}

    CU2CL_FORWARD(void, store) CU2CL_FORWARD(T, exchange) CU2CL_FORWARD(T, fetch_add) CU2CL_FORWARD(T, fetch_sub)
    CU2CL_FORWARD(T, fetch_and) CU2CL_FORWARD(T, fetch_or) CU2CL_FORWARD(T, fetch_xor)
    CU2CL_FORWARD(T, fetch_min) CU2CL_FORWARD(T, fetch_max)
    CU2CL_FORWARD_EXCHANGE(compare_exchange_strong) CU2CL_FORWARD_EXCHANGE(compare_exchange_weak)
    CU2CL_OPERATORS()
};

namespace std {
// Unlike the one above, it starts as zero.
template <class T> struct atomic : cuda::atomic<T> {
    constexpr atomic() : cuda::atomic<T>(T()) {}
    constexpr atomic(T value) : cuda::atomic<T>(value) {}
    using cuda::atomic<T>::operator=;
};
template <class T> using atomic_ref = cuda::atomic_ref<T>;
using cuda::atomic_thread_fence;
}

}  // namespace cuda
