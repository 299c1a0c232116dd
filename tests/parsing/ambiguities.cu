// Text whose meaning hangs on what its names stand for.
#include <map>
#include <string>

#include "../standard_library/check.h"

typedef int T;
struct Host {
    std::map<std::string, int> table;
};
template <int N> struct Box {
    static const int size = N;
    template <int M> __device__ int add(int x) const { return N + M + x; }
    __device__ int late() const { Late * p = nullptr; return p ? 0 : sizeof(*p); }
    typedef short Late;
};
template <class B> __device__ int twice(B box) { return B::size * box.template add<1>(0); }

__device__ int check(int one) {
    int a = 2, b = 3, cells[2][3] = {{1, 2, 3}, {4, 5, 6}};
    T * p = &a;
    T (*rows)[3] = cells;
    T(c) = (T)*p + T(1.5);
    CHECK(c == 3 && rows[1][one] == 5);
    for (int T = 2; T < 3; T++) T * a == 4 ? b++ : b--;
    CHECK(b == 4 && (a < b > (one)) == 0);

    Box<(8 >> 1)> box;
    CHECK(box.add<2>(one) == 7 && twice(box) == 20 && box.late() == 2);
    CHECK(Box<Box<3>::size>::size * a == 6);

    // Names that CUDA's headers and the standard ones also have.
    int half = 4, min = 5, array[1] = {6};
    CHECK(half * min < array[0] * 4 && sizeof(half) == sizeof(int));

    if (one) if (!one) return __LINE__; else b = 9;
    CHECK(b == 9);
    return 0;
}
