// Hyperbolic functions and their inverses.
#pragma cu2cl provides sinh sinhf cosh coshf tanh tanhf asinh asinhf acosh acoshf atanh atanhf
#pragma cu2cl after math/promoted.h
#include "overloads.inc"

UNARY(sinh)
UNARY(cosh)
UNARY(tanh)
UNARY(asinh)
UNARY(acosh)
UNARY(atanh)
