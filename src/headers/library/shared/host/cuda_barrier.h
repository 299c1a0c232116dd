// libcu++'s barriers, for the host's compiler.
#pragma once

#include <new>

#include "../c++/barrier.h"
