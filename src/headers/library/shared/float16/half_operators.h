// The operators of `half`.
#pragma cu2cl provides half half2 __half* __nv_half* nv_half nv_half2 make_half2 __*2half __*2half2
#pragma cu2cl provides __*2half_r* __*2half2_rn __*_as_half
#pragma cu2cl needs half_operators
#pragma cu2cl after shared/float16/half.h
#include "as_half.inc"
#include "operators.inc"
