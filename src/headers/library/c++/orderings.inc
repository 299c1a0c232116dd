// The comparisons that follow from `==` and `<`. `HEADER` is their template header.

#define ORDERINGS(HEADER, ...)                                                                     \
    HEADER constexpr bool operator!=(const __VA_ARGS__& a, const __VA_ARGS__& b) { return !(a == b); } \
    HEADER constexpr bool operator>(const __VA_ARGS__& a, const __VA_ARGS__& b) { return b < a; }  \
    HEADER constexpr bool operator<=(const __VA_ARGS__& a, const __VA_ARGS__& b) { return !(b < a); } \
    HEADER constexpr bool operator>=(const __VA_ARGS__& a, const __VA_ARGS__& b) { return !(a < b); }
