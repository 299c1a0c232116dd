// The concepts that classify and compare types.
#pragma cu2cl provides same_as derived_from convertible_to integral signed_integral unsigned_integral
#pragma cu2cl provides floating_point invocable constructible_from
#pragma cu2cl after c++/traits/conversions.h c++/traits/properties.h

namespace std {

template <class A, class B> concept same_as = is_same_v<A, B>;
template <class Derived, class Base> concept derived_from = is_base_of_v<Base, Derived>;
template <class From, class To> concept convertible_to = is_convertible_v<From, To>;
template <class... T> concept constructible_from = is_constructible_v<T...>;
template <class... T> concept invocable = is_invocable_v<T...>;
template <class T> concept floating_point = is_floating_point_v<T>;
template <class T> concept integral = is_integral_v<T>;
template <class T> concept signed_integral = integral<T> && is_signed_v<T>;
template <class T> concept unsigned_integral = integral<T> && !is_signed_v<T>;

}  // namespace std
