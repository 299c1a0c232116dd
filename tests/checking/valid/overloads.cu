#include <initializer_list>
#include "same.h"

struct Base {};
struct Middle : Base {};
struct Derived : Middle {};
struct FromInt { FromInt(int); };
struct Explicit { explicit Explicit(int); };
struct ToFloat { operator float() const; };
struct ToAny { template <class T> operator T() const; };
struct Pair { int a, b; };
enum Plain { plain };
enum Small : unsigned char { small };
enum class Scoped { one };

Tag<1> number(int); Tag<2> number(unsigned char); Tag<3> number(double); Tag<4> number(long long);
Tag<1> pointer(Base*); Tag<2> pointer(Middle*); Tag<3> pointer(void*); Tag<4> pointer(bool); Tag<5> pointer(const int*);
Tag<1> reference(int&); Tag<2> reference(const int&); Tag<3> reference(int&&);
Tag<1> slice(const Base&); Tag<2> slice(const Middle&);
Tag<1> user(FromInt); Tag<2> user(Explicit); Tag<3> user(...);
Tag<1> through(float); Tag<2> through(double);
Tag<1> list(int); Tag<2> list(Pair);
Tag<1> sequence(std::initializer_list<int>); Tag<2> sequence(std::initializer_list<float>);
template <class T> Tag<1> order(T);
template <class T> Tag<2> order(T*);
template <class T> Tag<3> order(const T*);
Tag<4> order(int);
template <class T> Tag<1> pack(T);
template <class... T> Tag<2> pack(T...);
template <class T> Tag<1> lvalue(T&);
template <class T> Tag<2> lvalue(const T&);
template <class T> Tag<1> forward(T&&);
template <class T> Tag<2> forward(const T&);
template <class T, class U> Tag<1> both(T, U);
template <class T> Tag<2> both(T, T);

struct Object {
    Tag<1> get();
    Tag<2> get() const;
    Tag<1> take() &;
    Tag<2> take() &&;
    Tag<1> operator+(int) const;
    friend Tag<2> operator+(int, const Object&) { return {}; }
    Tag<3> operator++();
    Tag<4> operator++(int);
    Pair* operator->();
};
struct Child : Object {
    using Object::get;
    Tag<3> get(int);
};
Tag<5> operator|(Plain, Plain);
Tag<6> operator+(FromInt, FromInt);

namespace geometry {
struct Point {};
Tag<1> norm(Point);
}
Tag<2> norm(int);
Tag<1> early(double);

__global__ void claims(int i, const int c, short s, float f, Derived d, Object o, const Object k, Child child) {
    PICKS(number(s), 1); PICKS(number(f), 3); PICKS(number(plain), 1); PICKS(number(small), 2); PICKS(number(true), 1);
    PICKS(pointer(&d), 2); PICKS(pointer(&f), 3); PICKS(pointer(&i), 5);
    PICKS(reference(i), 1); PICKS(reference(c), 2); PICKS(reference(1), 3); PICKS(reference(s), 3);
    PICKS(slice(d), 2);
    PICKS(user(1), 1); PICKS(user(&i), 3); PICKS(user(Explicit(1)), 2);
    PICKS(through(ToFloat()), 1);
    PICKS(list({1}), 1); PICKS(list({1, 2}), 2); PICKS(list({}), 1);
    PICKS(sequence({1, 2}), 1); PICKS(sequence({1.f}), 2);
    PICKS(order(f), 1); PICKS(order(&i), 2); PICKS(order(&c), 3); PICKS(order(1), 4); PICKS(order<>(1), 1);
    PICKS(pack(1), 1); PICKS(pack(), 2); PICKS(pack(1, 2), 2);
    PICKS(lvalue(i), 1); PICKS(lvalue(c), 2); PICKS(lvalue(1), 2);
    PICKS(forward(i), 1); PICKS(forward(c), 2); PICKS(forward(1), 1);
    PICKS(both(1, 2), 2); PICKS(both(1, f), 1);
    PICKS(o.get(), 1); PICKS(k.get(), 2); PICKS(o.take(), 1); PICKS(Object().take(), 2);
    PICKS(child.get(), 1); PICKS(child.get(1), 3);
    PICKS(o + 1, 1); PICKS(1 + o, 2); PICKS(++o, 3); PICKS(o++, 4); IS(o->a, int);
    PICKS(plain | plain, 5); IS(plain + 1, int); IS(ToFloat() * 2, float); PICKS(FromInt(1) + 2, 6);
    PICKS(norm(geometry::Point()), 1); PICKS(slice(static_cast<Base>(d)), 1); PICKS(sequence(std::initializer_list<int>{}), 1);
    PICKS(early(1), 1);
    static_assert(std::is_convertible<ToAny, Pair>::value && !std::is_convertible<Scoped, int>::value, "");
}

Tag<2> early(int);
