// Traits that tell what kind of type a type is.
#include "declare.inc"

#define DIFFERS(name, remover) TRAIT(name, !is_same_v<T, remover<T>>)

// Defined in `integer/wide.h`.
template <bool IsSigned> struct __int128_of;

namespace std {

template <class T, class... Options>
constexpr bool __is_among = (is_same_v<remove_cv_t<T>, Options> || ...);

BUILT_IN(is_enum)
template <class... T> [[cu2cl::trait("is_class")]] constexpr bool __is_class_v = false;
TRAIT(is_class, __is_class_v<T> &&
                !__is_among<T, long double, __int128_of<false>, __int128_of<true>>)
BUILT_IN(is_union)
BUILT_IN(is_function)
BUILT_IN(is_member_pointer)

DIFFERS(is_const, remove_const_t)
DIFFERS(is_volatile, remove_volatile_t)
DIFFERS(is_pointer, remove_pointer_t)
DIFFERS(is_array, remove_extent_t)
DIFFERS(is_reference, remove_reference_t)
TRAIT(is_lvalue_reference, is_reference_v<T> && is_same_v<T, add_lvalue_reference_t<T>>)
TRAIT(is_rvalue_reference, is_reference_v<T> && !is_lvalue_reference_v<T>)

TRAIT(is_void, __is_among<T, void>)
TRAIT(is_null_pointer, __is_among<T, decltype(nullptr)>)
TRAIT(is_floating_point, __is_among<T, float, double, long double>)
TRAIT(is_unsigned, __is_among<T, bool, unsigned char, unsigned short, unsigned, unsigned long,
                              unsigned long long, char16_t, char32_t, __int128_of<false>>)
TRAIT(is_signed, __is_among<T, char, signed char, short, int, long, long long, wchar_t,
                            __int128_of<true>> || is_floating_point_v<T>)
TRAIT(is_arithmetic, is_signed_v<T> || is_unsigned_v<T>)
TRAIT(is_integral, is_arithmetic_v<T> && !is_floating_point_v<T>)
TRAIT(is_fundamental, is_arithmetic_v<T> || is_void_v<T> || is_null_pointer_v<T>)
TRAIT(is_compound, !is_fundamental_v<T>)
TRAIT(is_scalar, is_arithmetic_v<T> || is_enum_v<T> || is_pointer_v<T> || is_null_pointer_v<T> ||
                 is_member_pointer_v<T>)
TRAIT(is_object, !is_function_v<T> && !is_reference_v<T> && !is_void_v<T>)

}  // namespace std
