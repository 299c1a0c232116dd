// libcu++'s latches and semaphores, for the host's compiler.
#pragma once

#include <cstddef>
#include <type_traits>

#include "../c++/semaphore.h"
