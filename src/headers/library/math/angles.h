// Inverse trigonometric functions.
#pragma cu2cl provides asin asinf acos acosf atan atanf atan2 atan2f
#pragma cu2cl after math/promoted.h
#include "overloads.inc"

UNARY(asin)
UNARY(acos)
UNARY(atan)
BINARY(atan2)
