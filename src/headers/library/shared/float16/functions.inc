// Math functions, computed in `float` and rounded.

#define CU2CL_FUNCTION(name, value) \
    inline CU2CL_T h##name(CU2CL_T argument) { \
        float x = argument; \
        return CU2CL_NAME(__float2, )(value); \
    } \
    inline CU2CL_T2 h2##name(CU2CL_T2 pair) { \
        return CU2CL_NAME(make_, 2)(h##name(pair.x), h##name(pair.y)); \
    }

CU2CL_FUNCTION(sqrt, sqrtf(x))
CU2CL_FUNCTION(rsqrt, rsqrtf(x))
CU2CL_FUNCTION(rcp, 1 / x)
CU2CL_FUNCTION(exp, expf(x))
CU2CL_FUNCTION(exp2, exp2f(x))
CU2CL_FUNCTION(exp10, exp10f(x))
CU2CL_FUNCTION(log, logf(x))
CU2CL_FUNCTION(log2, log2f(x))
CU2CL_FUNCTION(log10, log10f(x))
CU2CL_FUNCTION(sin, sinf(x))
CU2CL_FUNCTION(cos, cosf(x))
CU2CL_FUNCTION(tanh, tanhf(x))
CU2CL_FUNCTION(tanh_approx, tanhf(x))
CU2CL_FUNCTION(floor, floorf(x))
CU2CL_FUNCTION(ceil, ceilf(x))
CU2CL_FUNCTION(trunc, truncf(x))
CU2CL_FUNCTION(rint, rintf(x))
