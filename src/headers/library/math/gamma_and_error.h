// The gamma and error functions.
#pragma cu2cl provides tgamma tgammaf lgamma lgammaf erf erff erfc erfcf
#pragma cu2cl after math/promoted.h
#include "overloads.inc"

UNARY(tgamma)
UNARY(lgamma)
UNARY(erf)
UNARY(erfc)
