// How a launch's blocks become work-groups, and how many of them are resident at once.
#pragma once

#include "kernels/modules.h"

namespace cu2cl {

// A launch as the program asks for it.
struct Shape {
    dim3 grid, block;
    size_t shared_bytes;
    bool is_cooperative = false;

    uint64_t blocks() const { return uint64_t(grid.x) * grid.y * grid.z; }
    size_t threads() const { return size_t(block.x) * block.y * block.z; }
};

// And as the driver gets it.
struct Range {
    dim3 groups, group;
    // For resumable threads.
    size_t state_bytes = 0;
    // On NVIDIA's devices, the most with which all its blocks are resident; or zero.
    unsigned registers = 0;
};

// The start of resumable threads' state, which is otherwise zeros.
struct StateHeader {
    uint32_t grid[3], block[3], shared_bytes, is_done;
};

// Sets `max_block` and `max_dynamic_shared` to the most that either of the kernel's forms takes.
void set_launch_limits(Kernel& kernel);
bool fits_local_memory(const KernelDescription& kernel, const Device& device, size_t dynamic_bytes);
// The kernel itself if the launch suits it, and otherwise its resumable form.
Kernel& form_for(Kernel& kernel, const Shape& shape, const void* const* arguments);
Range range_of(const Kernel& form, const Shape& shape);

// What occupancy promises of each multiprocessor, and launches keep.
size_t resident_blocks(const Kernel& kernel, size_t threads, size_t shared_bytes);
bool may_poll(const KernelDescription& kernel);

}  // namespace cu2cl
