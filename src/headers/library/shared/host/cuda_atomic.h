// libcu++'s atomics, for the host's compiler.
#pragma once

#include <atomic>
#include <thread>

#include "../c++/atomic.h"
// This needs the above.
#include "../c++/sync_word.h"
