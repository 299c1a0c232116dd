// The vector types, for the host's compiler.
#pragma once

#include "../vectors/char.h"
#include "../vectors/dim3.h"
#include "../vectors/double.h"
#include "../vectors/float.h"
#include "../vectors/int.h"
#include "../vectors/long.h"
#include "../vectors/short.h"
