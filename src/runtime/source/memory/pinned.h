// Pinned memory, in the form that a device's kernels can best share with the host.
#pragma once

#include "memory/memory.h"

namespace cu2cl {

// Where fine-grained memory cannot be had. Sets `start`, or fails.
void allocate_pinned(Allocation& allocation);
// Sets `start`, if the driver has room.
void allocate_intels(Allocation& allocation);
void free_pinned(const Allocation& allocation);

size_t host_memory_bytes();

}  // namespace cu2cl
