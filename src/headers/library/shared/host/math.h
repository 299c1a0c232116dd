// The math functions that CUDA adds on the host, for the host's compiler.
#pragma once

#include <math.h>

#include <cmath>

#include "../math/constants.h"
#include "../math/min_max.h"
#include "../math/normal_distribution.h"

namespace cu2cl {

// `sin(pi * (x + quarter_turns / 2))`, which is exact at multiples of a half.
inline double sine_of_turns(double x, int quarter_turns) {
    int quadrant = 0;
    double angle = MathConstants<double>::pi * std::remquo(x, 0.5, &quadrant);
    quadrant += quarter_turns;
    double result = quadrant & 1 ? std::cos(angle) : std::sin(angle);
    return quadrant & 2 ? 0 - result : result;
}

}  // namespace cu2cl

// These are `noexcept` to agree with newer C libraries, which declare some of them.
#define CU2CL_HOST_MATH(name, value) \
    inline double name(double x) noexcept { return value; } \
    inline float name##f(float x) noexcept { return (float)name((double)x); } \
    inline float name(float x) noexcept { return name##f(x); }

CU2CL_HOST_MATH(rsqrt, 1 / std::sqrt(x))
CU2CL_HOST_MATH(rcbrt, 1 / std::cbrt(x))
CU2CL_HOST_MATH(sinpi, cu2cl::sine_of_turns(x, 0))
CU2CL_HOST_MATH(cospi, cu2cl::sine_of_turns(x, 1))

inline void sincospi(double x, double* sine, double* cosine) {
    *sine = sinpi(x), *cosine = cospi(x);
}
inline void sincospi(float x, float* sine, float* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline void sincospif(float x, float* sine, float* cosine) { sincospi(x, sine, cosine); }
inline void sincos(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
