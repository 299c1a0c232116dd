// A device pointer is an address that no other memory of the process has, so the host may offset,
// compare and store it. The runtime knows every allocation by its range.
#pragma once

#include "memory/device_memory.h"
#include "memory/mirror.h"
#include "streams/streams.h"

namespace cu2cl {

enum class Memory {
    device,
    // Variables, arrays and descriptions, which `cudaFree` must not take.
    internal,
    managed,
    // A managed variable, which outlives a reset, as the host holds a reference to it.
    managed_variable,
    // Reserved by a graph.
    graph,
    pinned,
    registered,
    // Freed by the program, but perhaps still in use.
    retired,
};

struct Allocation {
    Device* device = nullptr;
    Memory kind = Memory::device;
    char* start = nullptr;
    size_t bytes = 0;
    unsigned flags = 0;
    // The handle of its block, if it lies in the device's memory.
    void* block = nullptr;
    // Or the mapped buffer whose host memory it is.
    cl::Buffer buffer = nullptr;
    // Or it is the host's ordinary memory, of which the driver knows nothing.
    bool is_ordinary = false;
    // The memory that it stands in for, which its device cannot address.
    Allocation* twin_of = nullptr;
    bool is_address_given = false;
    // Of a twin, or of a block whose sides for the host and for kernels are apart.
    std::shared_ptr<Mirror> mirror;

    // A `__constant__` variable's value, while the host knows it; the version changes with it.
    std::string known_bytes;
    uint64_t version = 0;

    // A graph's memory: the nodes that hold it, and whether it is between its allocation and its
    // free.
    std::weak_ptr<char> owner;
    bool is_in_use = false;

    bool is_managed() const { return kind == Memory::managed || kind == Memory::managed_variable; }
    bool is_on_host() const { return kind == Memory::pinned || kind == Memory::registered; }
    // It is a host allocation of Intel's extension.
    bool is_intels() const { return !block && !is_ordinary && !buffer; }
    size_t bytes_from(const void* pointer) const {
        return start + bytes - static_cast<const char*>(pointer);
    }
};

struct Allocations {
    std::map<const char*, Allocation> by_start;
    // Changes whenever one comes or goes.
    uint64_t generation = 1;
    uint64_t last_version = 0;
};
Allocations& allocations();

Allocation& add_allocation(const Allocation& allocation);
// It is aligned as CUDA promises, or to `alignment` if that is more.
Allocation& allocate(Device& device, size_t bytes, Memory kind, unsigned flags = 0,
                     size_t alignment = 0);
// If the device is full, waits for the memory that its work is about to give back.
Allocation& allocate_or_wait(Device& device, size_t bytes, Memory kind, unsigned flags = 0);
// No command may still be using it, and it must have no twins.
void release(const void* start);
void free_all(Device& device);

// The bodies of the API's functions. Freeing waits for the device, as in CUDA.
cudaError_t allocate_for_program(const char* function, void** pointer, size_t bytes, Memory kind,
                                 unsigned flags = 0);
void free_for_program(void* pointer, std::initializer_list<Memory> kinds, cudaError_t otherwise);
// Begins the freeing of what a graph allocated, and tells whether that is all there is to do.
bool is_kept_by_graph(const void* pointer);

// Releases it once the stream, or without one the device, has done its present work.
void retire(Allocation& allocation, Stream* stream);
void release_retired(Device& device);
void forget_retired(const Device& device);

// Whether the device's kernels can use it by its own address.
bool is_addressable(const Allocation& allocation, const Device& device);
// Whether they see the host's writes to pinned memory while they run.
bool shares_pinned(const Device& device);

// The allocation that holds this address or ends at it, if any.
Allocation* find_allocation(const void* pointer);

// Keeps `known_bytes` true. `from` is null when the host does not know what is written.
void note_write(Allocation& allocation, const void* to, const void* from, size_t bytes);

// Copies at once, outside all streams.
void transfer(Device& device, void* to, const void* from, size_t bytes);

// Part of a block of memory, whose rows and slices are these many bytes apart.
struct Region {
    char* start;
    size_t row_pitch, slice_pitch;

    Region(const void* start, size_t row_pitch = 0, size_t slice_pitch = 0)
        : start(static_cast<char*>(const_cast<void*>(start))),
          row_pitch(row_pitch),
          slice_pitch(slice_pitch) {}
};

enum class Waiting {
    synchronous,
    asynchronous,
    // Not even for the host's ordinary memory, which the program must leave alone until the end.
    in_graph,
};

// The extent's width is in bytes.
void copy(Region to, Region from, cudaExtent extent, cudaMemcpyKind kind, cudaStream_t stream,
          Waiting waiting);

// `word` is repeated, or if a row is not whole words its bytes must repeat in pairs or singly.
void fill(Region to, uint32_t word, cudaExtent extent, cudaStream_t stream, Waiting waiting);
void copy_3d(const cudaMemcpy3DParms* parameters, cudaStream_t stream, Waiting waiting);

}  // namespace cu2cl
