// The conversions with a rounding mode of `bfloat16`.
#pragma cu2cl provides __bfloat162*int_r* __bfloat162*short_r* __bfloat162*ll_r*
#pragma cu2cl provides __bfloat162*char_rz __*int2bfloat16_r* __*short2bfloat16_r* __*ll2bfloat16_r*
#pragma cu2cl provides __float2bfloat16_rz __float2bfloat16_ru __float2bfloat16_rd
#pragma cu2cl needs cuda_bf16
#pragma cu2cl after shared/float16/bfloat16.h math/rounding.h
#include "as_bfloat16.inc"
#include "conversions.inc"
