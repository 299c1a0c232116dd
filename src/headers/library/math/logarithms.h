// Logarithms.
#pragma cu2cl provides log logf log2 log2f log10 log10f log1p log1pf
#pragma cu2cl after math/promoted.h
#include "overloads.inc"

UNARY_OR_FAST(log)
UNARY_OR_FAST(log2)
UNARY_OR_FAST(log10)
UNARY(log1p)
