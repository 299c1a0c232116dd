// What a device's addresses lead to: the driver's shared virtual memory (`shared_virtual.cpp`), or
// plain buffers that stand for a range of the host's addresses (`arenas.cpp`).
#pragma once

#include "core/devices.h"

namespace cu2cl {

// In arenas, the last two have a side for the host and one for kernels, at the same address.
enum class BlockKind {
    coarse,
    // The host may use it as it is. Copies take the host's side.
    fine,
    // The host may use it while it is mapped. Copies and fills take the kernels' side.
    mappable,
};

struct Block {
    // Null if there is no block. It is not above `start`.
    void* handle = nullptr;
    char* start = nullptr;
};

class DeviceMemory {
public:
    virtual ~DeviceMemory() = default;

    // No block if there is no room.
    virtual Block allocate(size_t bytes, size_t alignment, BlockKind kind) = 0;
    // No command may still be using it.
    virtual void deallocate(void* handle) = 0;
    // Gives the driver what is not worth keeping, unless a running kernel has been told of it.
    virtual void trim() = 0;
    // The same for all that is unused.
    virtual void free_spare() = 0;

    // For a stream, which releases it.
    virtual cl::Queue create_queue() = 0;
    // Commands, whose event may be null. Either side of a copy may be the host's ordinary memory.
    virtual cl::Status copy(cl::Queue queue, bool waits, void* to, const void* from, size_t bytes,
                            cl::Event* event) = 0;
    virtual cl::Status fill(cl::Queue queue, void* to, const void* pattern, size_t pattern_bytes,
                            size_t bytes, cl::Event* event) = 0;
    // At once, between the kernels' side of a block and the host's ordinary memory.
    virtual cl::Status write(void* to, const void* from, size_t bytes) = 0;
    virtual cl::Status read(void* to, const void* from, size_t bytes) = 0;
    // These take a block's handle.
    virtual cl::Status map(cl::Queue queue, void* handle, size_t bytes, cl::Event* event) = 0;
    virtual cl::Status unmap(cl::Queue queue, void* handle, cl::Event* event) = 0;

    // What every build needs; and what kernels need besides, now that the memory has grown, or
    // however much it will.
    virtual std::string build_options() const = 0;
    virtual std::string options_for_growth(bool is_final) const = 0;
    // Changes with what `declare` tells a kernel, and is zero if it need not be told anything.
    virtual uint64_t generation(bool may_reach_all) const = 0;
    virtual void declare(cl::Kernel kernel, uint32_t own_parameters) const = 0;
};

std::unique_ptr<DeviceMemory> shared_virtual_memory(Device& device);
std::unique_ptr<DeviceMemory> memory_in_arenas(Device& device);

// A kernel takes so many, as `support/arenas.cl` says.
constexpr size_t most_arenas = 8;

}  // namespace cu2cl
