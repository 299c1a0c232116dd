// `bfloat16`, for the host's compiler.
#pragma once

#include "cuda_fp16.h"

#include "../float16/bfloat16.h"
#include "../float16/bfloat16_comparisons.h"
#include "../float16/bfloat16_conversions.h"
#include "../float16/bfloat16_functions.h"
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#include "../float16/bfloat16_operators.h"
#endif
