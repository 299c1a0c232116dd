#include "same.h"

struct Bits { unsigned low : 3; unsigned all : 32; long long wide : 40; mutable int count; };
const char* host_names[] = {"one", "two"};
struct Base {};
struct Derived : Base {};
enum Big { big = 0x80000000u };
enum Steps { first = 'a', second, third = second * 2 };

__global__ void claims(int i, unsigned u, long l, unsigned long ul, long long ll, char c, float f, const int k,
                       Bits bits, const Bits fixed, int* p, const int* q, Base* base, Derived* derived) {
    IS(2147483647, int); IS(2147483648, long); IS(0x80000000, unsigned); IS(0x100000000, long); IS(1ull, unsigned long long);
    IS(1.f, float); IS(1e3, double); IS('a', char); IS('ab', int); IS("abc", const char (&)[4]);
    static_assert(0x1.8p1 == 3 && 0b101 == 5 && 017 == 15 && 1'000 == 1000 && '\377' == -1 && '\x41' == 'A', "");
    static_assert(sizeof("\0011\n" R"x(a\n)x") == 7, "");
    IS(c + c, int); IS(i + u, unsigned); IS(u + l, long); IS(ul + ll, unsigned long long); IS(ll + f, float);
    IS(c << ll, int); IS(-c, int); IS(!p, bool); IS(p - q, long); IS(1[p], int&);
    IS(bits.low + 0, int); IS(bits.all + 0, unsigned); IS((fixed.count), int&); IS((fixed.low), const unsigned&);
    IS(big + 0, unsigned); IS(+first, int); static_assert(third == 196, "");
    IS(i ? i : i, int&); IS(i ? i : k, const int&); IS(i ? i : 1, int); IS(i ? c : f, float); IS(i ? c : c, char&);
    IS(i ? p : q, const int*); IS(i ? p : nullptr, int*); IS(i ? base : derived, Base*); IS(i ? *base : *derived, Base&);
    IS((i, f), float&); IS(i++, int); IS(++i, int&); IS(i += f, int&); IS(std::move(i), int&&); IS((Bits().low), unsigned&&);
    int grid[2][3];
    IS(grid[0], int (&)[3]); IS(&grid, int (*)[2][3]); IS(grid + 0, int (*)[3]);
    auto a = k; auto& b = k; auto&& r = i; auto&& t = 1; const auto* w = p; auto x = grid; decltype(auto) y = (i);
    IS(a, int); IS(b, const int&); IS(r, int&); IS(t, int&&); IS(w, const int*); IS(x, int (*)[3]); IS(y, int&);
    int sized[] = {1, 2, 3}, elided[][2] = {1, 2, 3};
    char text[] = "four";
    static_assert(sizeof sized == 12 && sizeof elided == 16 && sizeof text == 5 && sizeof host_names == 16, "");
}
