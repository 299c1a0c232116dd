// Blocks of shared virtual memory, carved from the driver's allocations and kept for reuse.
//
// NVIDIA's OpenCL takes a millisecond to allocate, where CUDA takes microseconds. And a kernel that
// loads pointers must be told of each of the driver's allocations, so there must be few.
#pragma once

#include "core/devices.h"

namespace cu2cl {

enum class BlockKind {
    coarse,
    fine,
    // Coarse, and an allocation of its own, which may be mapped.
    mappable,
};

// At least this many bytes, or null.
void* allocate_block(Device& device, size_t bytes, BlockKind kind);
// No command may still be using it.
void deallocate_block(Device& device, void* block);
// Gives the driver what is not worth keeping, unless a running kernel has been told of it.
void trim_blocks(Device& device);
// The same for all that is unused.
void free_spare_blocks(Device& device);

struct DriverAllocations {
    std::vector<void*> starts;
    // Changes with the list.
    uint64_t generation = 1;
};
const DriverAllocations& driver_allocations(const Device& device);

}  // namespace cu2cl
