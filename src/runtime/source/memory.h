// Device memory is shared virtual memory, so a device pointer is an address that the host may
// offset, compare and store. The runtime knows every allocation by its range.
#pragma once

#include "streams.h"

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
};

// What launches have told the driver of an allocation since it was last copied or filled.
enum class Declared { nothing, read, written };

struct Allocation {
    Device* device = nullptr;
    Memory kind = Memory::device;
    char* start = nullptr;
    size_t bytes = 0;
    unsigned flags = 0;
    // What `clSVMAlloc` returned, if it lies in shared virtual memory.
    void* svm = nullptr;
    // It came from `take_block`. Graph memory that later becomes the program's did not.
    bool is_reusable = false;
    // Or the mapped buffer whose host memory it is.
    cl::Buffer buffer = nullptr;

    Declared declared = Declared::nothing;

    // Coarse-grained managed memory: it is unmapped, for the device to use.
    bool is_lent = false;
    // Host memory that kernels cannot address has a twin in device memory, which they use instead.
    Allocation* twin = nullptr;
    Allocation* twin_of = nullptr;
    cl::SharedEvent twin_last_use;

    // A `__constant__` variable's value, while the host knows it; the version changes with it.
    std::string known_bytes;
    uint64_t version = 0;

    // A graph's memory: the nodes that hold it, and whether it is between its allocation and its
    // free.
    std::weak_ptr<char> owner;
    bool is_in_use = false;

    bool is_managed() const { return kind == Memory::managed || kind == Memory::managed_variable; }
    bool is_on_host() const { return kind == Memory::pinned || kind == Memory::registered; }
    size_t bytes_from(const void* pointer) const {
        return start + bytes - static_cast<const char*>(pointer);
    }
};

struct Allocations {
    std::map<const char*, Allocation> by_start;
    // Changes whenever one comes or goes.
    uint64_t generation = 1;
    uint64_t last_version = 0;
    // How many need work before a kernel may use them.
    size_t needing_preparation = 0;
};
Allocations& allocations();

Allocation& allocate(Device& device, size_t bytes, Memory kind);
// No command may still be using it.
void release(const void* start);
// Frees what the program allocated on the device, as `cudaFree` does.
void free_on_device(void* pointer);
void free_all(Device& device);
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

enum class Waiting { synchronous, asynchronous };

// The extent's width is in bytes.
void copy(Region to, Region from, cudaExtent extent, cudaMemcpyKind kind, cudaStream_t stream,
          Waiting waiting);

// `word` is repeated, or if a row is not whole words its bytes must repeat in pairs or singly.
void fill(Region to, uint32_t word, cudaExtent extent, cudaStream_t stream, Waiting waiting);
void copy_3d(const cudaMemcpy3DParms* parameters, cudaStream_t stream, Waiting waiting);

// Lends managed memory to the device, for the stream's next command.
void lend(Stream& stream, Allocation& allocation);
bool is_lent(const Device& device);
// Maps all lent memory when the stream gets there, and tells whether there was any.
bool return_to_host(Stream& stream);
// No stream may borrow managed memory before this one's commands so far are done.
void keep_on_host(Stream& stream);
Allocation& twin_of(Allocation& on_host);

// Makes the host's memory usable by one launch, and brings the results back after it.
class HostMemoryUse {
public:
    explicit HostMemoryUse(Stream& stream) : stream(stream) {}
    // Returns the address by which the kernel knows this one.
    const void* prepare(const void* pointer, bool is_written);
    // For a kernel that follows pointers which it loads.
    void prepare_all();
    void finish();

private:
    void prepare(Allocation& allocation, bool is_written);

    Stream& stream;
    std::map<Allocation*, bool> is_twin_written;
};

}  // namespace cu2cl
