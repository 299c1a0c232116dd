// The 8-bit floating-point types, for the host's compiler.
#pragma once

#include "cuda_bf16.h"

#include "../float8.h"
