// Pinned memory, in the form that a device's kernels can best share with the host.
#pragma once

#include "memory/memory.h"

namespace cu2cl {

// Where fine-grained memory cannot be had. Sets `start`, or fails.
void allocate_pinned(Allocation& allocation);
// The same for managed memory, for which no copy can stand in.
void allocate_shared_with_host(Allocation& allocation);
void free_pinned(const Allocation& allocation);

size_t host_memory_bytes();

}  // namespace cu2cl
