// The comparisons and clamping arithmetic of `bfloat16`.
#pragma cu2cl provides __heq* __hne __hne2* __hneu* __hlt* __hle* __hgt* __hge* __hb*2 __his*
#pragma cu2cl provides __hmin* __hmax* __h*_rn __h*_sat __hfma*_relu __hcmadd
#pragma cu2cl needs cuda_bf16
#pragma cu2cl after shared/float16/bfloat16.h
#include "as_bfloat16.inc"
#include "comparisons.inc"
