// Pointers to members have types that traits can take apart.
#include "same.h"

struct Shape {
    int sides;
    __device__ int area() const;
    __device__ void grow(float, char);
    __device__ int take() &&;
    __device__ auto deduced() { return 1.f; }
};

template <class T> struct Parts { using Member = void; };
template <class T, class C> struct Parts<T C::*> { using Member = T; using Owner = C; };

template <class T> struct Arity;
template <class R, class C, class... A> struct Arity<R (C::*)(A...)> : Tag<sizeof...(A)> {};
template <class R, class C, class... A> struct Arity<R (C::*)(A...) const> : Tag<10 + sizeof...(A)> {};

template <class T> __device__ Tag<1> has_members(int T::*);
template <class T> __device__ Tag<0> has_members(...);

__global__ void claims() {
    IS(&Shape::area, int (Shape::*)() const);
    IS(&Shape::take, int (Shape::*)() &&);
    IS(&Shape::deduced, float (Shape::*)());
    static_assert(!std::is_same_v<decltype(&Shape::area), int (Shape::*)()>);
    static_assert(!std::is_class_v<int Shape::*> && std::is_scalar_v<int Shape::*>);
    static_assert(std::is_member_pointer_v<int Shape::*> && !std::is_member_pointer_v<Shape>);
    static_assert(!std::is_class_v<long double> && std::is_floating_point_v<long double>);

    static_assert(std::is_same_v<Parts<decltype(&Shape::sides)>::Member, int>);
    static_assert(std::is_same_v<Parts<decltype(&Shape::area)>::Member, int() const>);
    static_assert(std::is_same_v<Parts<decltype(&Shape::area)>::Owner, Shape>);
    static_assert(Arity<decltype(&Shape::grow)>::value == 2 && Arity<decltype(&Shape::area)>::value == 10);
    auto lambda = [](int, int, int) {};
    static_assert(Arity<decltype(&decltype(lambda)::operator())>::value == 13);
    PICKS(has_members<Shape>(0), 1);
    PICKS(has_members<int>(0), 0);
}
