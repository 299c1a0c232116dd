// `half`, for the host's compiler.
#pragma once

#include "math.h"
#include "vector_types.h"

#include "../math/bit_casts.h"
#include "../math/formats.h"

#include "../float16/bits.h"

#include "../float16/half.h"
#include "../float16/half_comparisons.h"
#include "../float16/half_conversions.h"
#include "../float16/half_functions.h"
#ifndef __CUDA_NO_HALF_OPERATORS__
#include "../float16/half_operators.h"
#endif
