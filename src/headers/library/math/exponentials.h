// Exponentials and powers.
#pragma cu2cl provides exp expf exp2 exp2f exp10 exp10f expm1 expm1f pow powf
#pragma cu2cl after math/promoted.h
#include "overloads.inc"

UNARY_OR_FAST(exp)
UNARY_OR_FAST(exp2)
UNARY_OR_FAST(exp10)
UNARY(expm1)

#if __CU2CL_FAST_MATH__
[[cu2cl::opencl("cu2cl_fast_pow"), cu2cl::support("cu2cl_fast_pow"), cu2cl::pure]]
float powf(float, float);
inline float pow(float x, float y) { return powf(x, y); }
OPENCL(pow) double pow(double, double);
PROMOTE_TWO(pow)
IN_STD(pow)
#else
BINARY(pow)
#endif
