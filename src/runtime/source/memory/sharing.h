// Memory that both the host and a kernel use.
//
// Where a device cannot address the host's memory, a kernel works on a twin of it in the device's,
// which a mirror keeps alike.
#pragma once

#include <mutex>

#include "memory/memory.h"

namespace cu2cl {

// The address by which the device's kernels know this one.
void* address_on(Device& device, const void* pointer);
// The same for the program, which may store it where any kernel can load it.
void* give_out_address(Device& device, const void* pointer);
// For pinned memory whose block has a side for kernels.
void make_own_twin(Allocation& pinned);
// Waits until no launch uses the twins of the allocation that starts here, and frees them.
void release_twins(const void* start);
// Before a reset frees them.
void forget_twins(const Device& device);

struct Access {
    bool is_written;
    // The kernel may wait there for the host, or the host for the kernel.
    bool is_watched;
};

// One launch's use of such memory.
class HostMemoryUse {
public:
    explicit HostMemoryUse(Stream& stream) : stream(stream) {}

    // These fail if the kernel would watch what it does not share.
    void add(const void* pointer, Access access);
    // For a kernel that follows pointers which it loads, after its arguments.
    void add_everything(Access access);

    // Whether the launch must be a step of the backlog.
    bool needs_step() const;
    // Waits for something that it needs, if it lacks any; the use must then be made again.
    bool await_anything(std::unique_lock<std::mutex>& turn) const;
    // Around the launch.
    void begin();
    void end();

private:
    struct Twin {
        bool is_written = false;
        // An argument was the original's address, and not one from `cudaHostGetDevicePointer`.
        bool is_named_by_original = false;
    };

    void add(Allocation& allocation, Access access);

    Stream& stream;
    // With whether the kernel may write each. A mirror must be sent only once for a launch, since
    // sending it again may fetch it, and so forget that it is about to be written.
    std::map<Allocation*, bool> managed;
    // By their originals.
    std::map<Allocation*, Twin> twins;
};

}  // namespace cu2cl
