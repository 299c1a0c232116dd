// Blocks of shared virtual memory, carved from the driver's allocations and kept for reuse.
//
// NVIDIA's OpenCL takes a millisecond to allocate, where CUDA takes microseconds. And a kernel that
// loads pointers must be told of each of the driver's allocations, so there must be few.
#pragma once

#include <map>
#include <set>

#include "memory/device_memory.h"

namespace cu2cl {

class Slabs {
public:
    explicit Slabs(Device& device) : device(device) {}

    // At least this many bytes, or null.
    void* allocate(size_t bytes, BlockKind kind);
    // The next three are as those of `DeviceMemory`.
    void deallocate(void* block);
    void trim();
    void free_spare();

    // Of the driver's allocations.
    std::vector<void*> starts() const;
    // Changes with those.
    uint64_t generation = 1;
    // One has been larger than OpenCL's limit.
    bool has_passed_limit = false;

private:
    // One of the driver's allocations, cut into blocks of one size.
    struct Slab {
        char* start;
        size_t block_bytes, blocks;
        std::pair<size_t, BlockKind> shelf;
        std::vector<char*> free{};

        size_t bytes() const { return block_bytes * blocks; }
        bool is_worth_keeping() const;
    };

    // The slabs of one size and kind.
    struct Shelf {
        std::set<Slab*> with_room;
        size_t blocks_taken = 0;
    };

    bool add_slab(size_t size, BlockKind kind);
    template <class IsKept>
    void free_empty_slabs(IsKept is_kept);

    Device& device;
    std::map<char*, Slab> slabs;
    std::map<std::pair<size_t, BlockKind>, Shelf> shelves;
    std::set<Slab*> empty;
    size_t all_bytes = 0, empty_bytes = 0;
    // Whether some empty slab may not be worth keeping.
    bool needs_trimming = false;
};

}  // namespace cu2cl
