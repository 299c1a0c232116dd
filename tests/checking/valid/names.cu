#include "same.h"

Tag<1> f(int);
struct stat { int size; };
Tag<2> stat(int);
typedef struct Node Node;
struct Node { Node* next; };
struct Later;
namespace a {
Tag<3> f(float);
constexpr int n = 1;
inline namespace v2 { constexpr int version = 2; }
namespace b { constexpr int n = 2; constexpr int outer = a::n + version; }
struct S { struct Inner; enum E { e = 4 }; static constexpr int m(); };
}
struct a::S::Inner { int x[e]; };
constexpr int a::S::m() { return n + e; }
namespace { constexpr int hidden = 9; }
namespace ab = a::b;
struct Later { char c[3]; };

__global__ void claims() {
    PICKS(stat(1), 2);
    static_assert(sizeof(struct stat) == 4 && sizeof(Node) == 8 && sizeof(Later) == 3, "");
    static_assert(ab::n == 2 && ab::outer == 3 && a::version == 2 && ::hidden == 9, "");
    static_assert(sizeof(a::S::Inner) == 16 && a::S::m() == 5 && a::S::E::e == 4, "");
    {
        using namespace a;
        PICKS(f(1), 1); PICKS(f(1.f), 3);
    }
    {
        using a::f;
        PICKS(f(1), 3);
    }
    constexpr int hidden = ::hidden + 1;
    {
        enum { copy = hidden };
        constexpr int hidden = 0;
        static_assert(copy == 10 && hidden == 0, "");
    }
}
