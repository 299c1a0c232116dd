// Names that only resemble those that the language knows.
#include <initializer_list>

#include "same.h"

namespace my {
template <class T> struct initializer_list { T a, b; };
}

constexpr my::initializer_list<int> pair = {3, 4};

struct Takes {
    int which;
    constexpr Takes(my::initializer_list<int>) : which(1) {}
    constexpr Takes(int, int) : which(2) {}
};

struct Members {
    template <class T> constexpr int operator_x(T) const { return 1; }
    template <class T> static constexpr int operator_x(T*) { return 2; }
};

__global__ void claims() {
    static_assert(pair.a == 3 && pair.b == 4);
    static_assert(Takes{5, 6}.which == 2);
    static_assert(Members().operator_x(1) == 1 && Members().operator_x("") == 2);
}
