// Traits that tell whether an operation runs any code of the user's.
#include "declare.inc"

namespace std {

BUILT_IN(is_polymorphic)
BUILT_IN(is_trivially_constructible)
BUILT_IN(is_trivially_assignable)

TRAIT(is_trivially_copy_constructible, is_trivially_constructible_v<T, add_lvalue_reference_t<const T>>)
TRAIT(is_trivially_move_constructible, is_trivially_constructible_v<T, add_rvalue_reference_t<T>>)
TRAIT(is_trivially_copy_assignable,
      is_trivially_assignable_v<add_lvalue_reference_t<T>, add_lvalue_reference_t<const T>>)
TRAIT(is_trivially_move_assignable,
      is_trivially_assignable_v<add_lvalue_reference_t<T>, add_rvalue_reference_t<T>>)

}  // namespace std
