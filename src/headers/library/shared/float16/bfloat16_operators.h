// The operators of `bfloat16`.
#pragma cu2cl provides nv_bfloat16 nv_bfloat162 __*bfloat16* make_bfloat162
#pragma cu2cl needs bfloat16_operators
#pragma cu2cl after shared/float16/bfloat16.h
#include "as_bfloat16.inc"
#include "operators.inc"
