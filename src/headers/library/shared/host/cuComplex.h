// Complex numbers, for the host's compiler.
#pragma once

#include "math.h"
#include "vector_types.h"

#include "../complex.h"
