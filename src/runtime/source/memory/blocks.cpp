// A slab is one of the driver's allocations, cut into blocks of one size.
#include "memory/blocks.h"

#include <algorithm>
#include <map>
#include <set>

#include "streams/streams.h"

namespace cu2cl {
namespace {

constexpr size_t largest_small_block = 2 << 20, largest_slab = 64 << 20,
                 most_spare_bytes = 64 << 20;
// A new slab adds this share to the blocks of its size. So a program with few allocations has each
// to itself, and a driver that orders commands by the memory that they name can tell them apart.
constexpr size_t blocks_for_each_new = 16;

struct Slab;

// The slabs of one size and kind.
struct Shelf {
    std::set<Slab*> with_room;
    size_t blocks_taken = 0;
};

struct Slab {
    char* start;
    size_t block_bytes, blocks;
    std::pair<size_t, BlockKind> shelf;
    std::vector<char*> free{};

    size_t bytes() const { return block_bytes * blocks; }
};

struct Blocks {
    std::map<char*, Slab> slabs;
    std::map<std::pair<size_t, BlockKind>, Shelf> shelves;
    std::set<Slab*> empty;
    size_t bytes = 0, empty_bytes = 0;
    // Whether some empty slab may not be worth keeping.
    bool needs_trimming = false;
    DriverAllocations listed;
    bool is_listed = true;
};

Blocks& blocks_of(const Device& device) {
    static auto* const all = new std::map<const Device*, Blocks>;
    return (*all)[&device];
}

// Small blocks come in few sizes, so that one that is given back soon fits again.
size_t size_for(size_t bytes) {
    size_t size = 512;
    while (size < bytes && size < largest_small_block) size *= 2;
    return std::max(size, bytes);
}

bool is_worth_keeping(const Slab& slab) {
    return slab.block_bytes <= largest_small_block && slab.shelf.second != BlockKind::mappable;
}

bool add_slab(Device& device, size_t size, BlockKind kind) {
    Blocks& blocks = blocks_of(device);
    Shelf& shelf = blocks.shelves[{size, kind}];
    Slab slab{nullptr, size, 1, {size, kind}};
    if (is_worth_keeping(slab))
        slab.blocks =
            std::clamp(shelf.blocks_taken / blocks_for_each_new, size_t{1}, largest_slab / size);
    // Drivers may promise memory that they lack, and fail only when it is used.
    const size_t total = device.properties.totalGlobalMem;
    if (kind != BlockKind::fine && slab.bytes() > total - std::min(total, blocks.bytes))
        return false;

    cl::Bits flags = cl::memory_read_write;
    if (kind == BlockKind::fine) flags |= cl::memory_fine_grained;
    if (kind == BlockKind::fine && device.has_svm_atomics) flags |= cl::memory_svm_atomics;
    slab.start = static_cast<char*>(cl::SVMAlloc(device.context, flags, slab.bytes(), 0));
    if (!slab.start) return false;
    for (size_t index = slab.blocks; index-- > 0;) slab.free.push_back(slab.start + index * size);
    blocks.bytes += slab.bytes();
    blocks.is_listed = false;
    shelf.with_room.insert(&(blocks.slabs[slab.start] = slab));
    return true;
}

template <class IsKept>
void free_empty_slabs(Device& device, IsKept is_kept) {
    for (const auto& [handle, stream] : device.streams) {
        if (stream->declaring_serial > stream->finished_serial) return;
    }
    Blocks& blocks = blocks_of(device);
    for (Slab* slab : std::set<Slab*>(blocks.empty)) {
        if (is_kept(*slab)) continue;
        cl::SVMFree(device.context, slab->start);
        blocks.bytes -= slab->bytes();
        blocks.empty_bytes -= slab->bytes();
        blocks.empty.erase(slab);
        Shelf& shelf = blocks.shelves[slab->shelf];
        shelf.with_room.erase(slab);
        if (shelf.with_room.empty() && !shelf.blocks_taken) blocks.shelves.erase(slab->shelf);
        blocks.slabs.erase(blocks.slabs.find(slab->start));
        blocks.is_listed = false;
    }
    blocks.needs_trimming = false;
}

}  // namespace

void* allocate_block(Device& device, size_t bytes, BlockKind kind) {
    Blocks& blocks = blocks_of(device);
    const size_t size = kind == BlockKind::mappable ? bytes : size_for(bytes);
    Shelf& shelf = blocks.shelves[{size, kind}];
    if (shelf.with_room.empty() && !add_slab(device, size, kind)) return nullptr;
    Slab& slab = **shelf.with_room.begin();
    if (blocks.empty.erase(&slab)) blocks.empty_bytes -= slab.bytes();
    char* const block = slab.free.back();
    slab.free.pop_back();
    if (slab.free.empty()) shelf.with_room.erase(&slab);
    shelf.blocks_taken++;
    return block;
}

void deallocate_block(Device& device, void* block) {
    Blocks& blocks = blocks_of(device);
    Slab& slab = std::prev(blocks.slabs.upper_bound(static_cast<char*>(block)))->second;
    Shelf& shelf = blocks.shelves[slab.shelf];
    slab.free.push_back(static_cast<char*>(block));
    shelf.with_room.insert(&slab);
    shelf.blocks_taken--;
    if (slab.free.size() < slab.blocks) return;
    blocks.empty.insert(&slab);
    blocks.empty_bytes += slab.bytes();
    blocks.needs_trimming |= !is_worth_keeping(slab) || blocks.empty_bytes > most_spare_bytes;
}

void trim_blocks(Device& device) {
    const Blocks& blocks = blocks_of(device);
    if (!blocks.needs_trimming) return;
    free_empty_slabs(device, is_worth_keeping);
    free_empty_slabs(device, [&](const Slab&) { return blocks.empty_bytes <= most_spare_bytes; });
}

void free_spare_blocks(Device& device) {
    free_empty_slabs(device, [](const Slab&) { return false; });
}

const DriverAllocations& driver_allocations(const Device& device) {
    Blocks& blocks = blocks_of(device);
    if (!blocks.is_listed) {
        blocks.listed.starts.clear();
        for (const auto& [start, slab] : blocks.slabs) blocks.listed.starts.push_back(start);
        blocks.listed.generation++;
        blocks.is_listed = true;
    }
    return blocks.listed;
}

}  // namespace cu2cl
