// Traits that tell what can be done with a type.
#include "declare.inc"

namespace std {

BUILT_IN(is_base_of)
BUILT_IN(is_convertible)
BUILT_IN(is_constructible)
BUILT_IN(is_assignable)
BUILT_IN(is_empty)
template <class... T> [[cu2cl::trait("has_no_data")]] constexpr bool __has_no_data = false;
BUILT_IN(is_aggregate)
BUILT_IN(is_standard_layout)
BUILT_IN(is_trivial)
BUILT_IN(is_trivially_copyable)
BUILT_IN(is_trivially_destructible)
BUILT_IN(is_trivially_default_constructible)

TRAIT(is_default_constructible, is_constructible_v<T>)
TRAIT(is_copy_constructible, is_constructible_v<T, add_lvalue_reference_t<const T>>)
TRAIT(is_move_constructible, is_constructible_v<T, add_rvalue_reference_t<T>>)
TRAIT(is_copy_assignable,
      is_assignable_v<add_lvalue_reference_t<T>, add_lvalue_reference_t<const T>>)
TRAIT(is_move_assignable, is_assignable_v<add_lvalue_reference_t<T>, add_rvalue_reference_t<T>>)
TRAIT(is_pod, is_trivial_v<T> && is_standard_layout_v<T>)

template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T> constexpr size_t alignment_of_v = alignof(T);

template <size_t Size, size_t Alignment = 16> struct aligned_storage {
    struct type {
        alignas(Alignment) unsigned char bytes[Size];
    };
};
template <size_t Size, size_t Alignment = 16>
using aligned_storage_t = typename aligned_storage<Size, Alignment>::type;

template <class T> struct rank : integral_constant<size_t, 0> {};
template <class T> struct rank<T[]> : integral_constant<size_t, rank<T>::value + 1> {};
template <class T, size_t N> struct rank<T[N]> : rank<T[]> {};
template <class T> constexpr size_t rank_v = rank<T>::value;

template <class T, unsigned Axis = 0> struct extent : integral_constant<size_t, 0> {};
template <class T, unsigned Axis>
struct extent<T[], Axis> : integral_constant<size_t, Axis ? extent<T, Axis - 1>::value : 0> {};
template <class T, size_t N, unsigned Axis>
struct extent<T[N], Axis> : integral_constant<size_t, Axis ? extent<T, Axis - 1>::value : N> {};
template <class T, unsigned Axis = 0> constexpr size_t extent_v = extent<T, Axis>::value;

}  // namespace std
