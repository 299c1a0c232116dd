// Random number generators, for the host's compiler.
#pragma once

#include "math.h"
#include "vector_types.h"

#include "../math/bit_casts.h"
#include "../random/philox.h"
#include "../random/xorwow.h"

#include "../random/distributions.h"
