// The comparisons and clamping arithmetic of `half`.
#pragma cu2cl provides __heq* __hne __hne2* __hneu* __hlt* __hle* __hgt* __hge* __hb*2 __his*
#pragma cu2cl provides __hmin* __hmax* __h*_rn __h*_sat __hfma*_relu __hcmadd
#pragma cu2cl needs cuda_fp16
#pragma cu2cl after shared/float16/half.h
#include "as_half.inc"
#include "comparisons.inc"
