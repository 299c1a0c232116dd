// Declares a trait both as a variable and as a class: one that the compiler computes, and one that
// has a formula.

#define BUILT_IN(name)                                                             \
    template <class... T> [[cu2cl::trait(#name)]] constexpr bool name##_v = false; \
    template <class... T> struct name : bool_constant<name##_v<T...>> {};

#define TRAIT(name, ...)                                      \
    template <class T> constexpr bool name##_v = __VA_ARGS__; \
    template <class T> struct name : bool_constant<name##_v<T>> {};
