// The conversions with a rounding mode of `half`.
#pragma cu2cl provides __half2*int_r* __half2*short_r* __half2*ll_r*
#pragma cu2cl provides __half2*char_rz __*int2half_r* __*short2half_r* __*ll2half_r*
#pragma cu2cl provides __float2half_rz __float2half_ru __float2half_rd
#pragma cu2cl needs cuda_fp16
#pragma cu2cl after shared/float16/half.h math/rounding.h
#include "as_half.inc"
#include "conversions.inc"
