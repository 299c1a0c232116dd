// The 4-bit floating-point types, for the host's compiler.
#pragma once

#include "cuda_fp8.h"

#include "../float4.h"
