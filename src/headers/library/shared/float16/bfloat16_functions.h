// The math functions of `bfloat16`.
#pragma cu2cl provides hsqrt hrsqrt hrcp hexp hexp2 hexp10 hlog hlog2 hlog10 hsin hcos htanh
#pragma cu2cl provides h2sqrt h2rsqrt h2rcp h2exp h2exp2 h2exp10 h2log h2log2 h2log10 h2sin h2cos
#pragma cu2cl provides h2tanh htanh_approx h2tanh_approx hfloor hceil htrunc hrint
#pragma cu2cl provides h2floor h2ceil h2trunc h2rint
#pragma cu2cl needs cuda_bf16
#pragma cu2cl after shared/float16/bfloat16.h math/exponentials.h math/hyperbolic.h
#pragma cu2cl after math/logarithms.h math/roots.h math/rounding.h math/trigonometry.h
#include "as_bfloat16.inc"
#include "functions.inc"
