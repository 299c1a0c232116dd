#include "memory/slabs.h"

#include <algorithm>

#include "streams/streams.h"

namespace cu2cl {
namespace {

constexpr size_t largest_small_block = 2 << 20, largest_slab = 64 << 20,
                 most_spare_bytes = 64 << 20;
// A new slab adds this share to the blocks of its size. So a program with few allocations has each
// to itself, and a driver that orders commands by the memory that they name can tell them apart.
constexpr size_t blocks_for_each_new = 16;

// Small blocks come in few sizes, so that one that is given back soon fits again.
size_t size_for(size_t bytes) {
    size_t size = 512;
    while (size < bytes && size < largest_small_block) size *= 2;
    return std::max(size, bytes);
}

}  // namespace

bool Slabs::Slab::is_worth_keeping() const {
    return block_bytes <= largest_small_block && shelf.second != BlockKind::mappable;
}

bool Slabs::add_slab(size_t size, BlockKind kind) {
    Shelf& shelf = shelves[{size, kind}];
    Slab slab{nullptr, size, 1, {size, kind}};
    if (slab.is_worth_keeping())
        slab.blocks =
            std::clamp(shelf.blocks_taken / blocks_for_each_new, size_t{1}, largest_slab / size);
    // Drivers may promise memory that they lack, and fail only when it is used.
    const size_t total = device.properties.totalGlobalMem;
    if (kind != BlockKind::fine && slab.bytes() > total - std::min(total, all_bytes)) return false;

    cl::Bits flags = cl::memory_read_write;
    if (kind == BlockKind::fine) flags |= cl::memory_fine_grained;
    if (kind == BlockKind::fine && device.has_svm_atomics) flags |= cl::memory_svm_atomics;
    const bool passes_limit = device.lifts_max_allocation && slab.bytes() > device.max_allocation;
    if (passes_limit) flags |= cl::intel_memory_of_any_size;
    slab.start = static_cast<char*>(cl::SVMAlloc(device.context, flags, slab.bytes(), 0));
    if (!slab.start) return false;
    for (size_t index = slab.blocks; index-- > 0;) slab.free.push_back(slab.start + index * size);
    all_bytes += slab.bytes();
    has_passed_limit |= passes_limit;
    generation++;
    shelf.with_room.insert(&(slabs[slab.start] = slab));
    return true;
}

template <class IsKept>
void Slabs::free_empty_slabs(IsKept is_kept) {
    for (const auto& [handle, stream] : device.streams) {
        if (stream->declaring_serial > stream->finished_serial) return;
    }
    for (Slab* slab : std::set<Slab*>(empty)) {
        if (is_kept(*slab)) continue;
        cl::SVMFree(device.context, slab->start);
        all_bytes -= slab->bytes();
        empty_bytes -= slab->bytes();
        empty.erase(slab);
        Shelf& shelf = shelves[slab->shelf];
        shelf.with_room.erase(slab);
        if (shelf.with_room.empty() && !shelf.blocks_taken) shelves.erase(slab->shelf);
        slabs.erase(slabs.find(slab->start));
        generation++;
    }
    needs_trimming = false;
}

void* Slabs::allocate(size_t bytes, BlockKind kind) {
    const size_t size = kind == BlockKind::mappable ? bytes : size_for(bytes);
    Shelf& shelf = shelves[{size, kind}];
    if (shelf.with_room.empty() && !add_slab(size, kind)) return nullptr;
    Slab& slab = **shelf.with_room.begin();
    if (empty.erase(&slab)) empty_bytes -= slab.bytes();
    char* const block = slab.free.back();
    slab.free.pop_back();
    if (slab.free.empty()) shelf.with_room.erase(&slab);
    shelf.blocks_taken++;
    return block;
}

void Slabs::deallocate(void* block) {
    Slab& slab = std::prev(slabs.upper_bound(static_cast<char*>(block)))->second;
    Shelf& shelf = shelves[slab.shelf];
    slab.free.push_back(static_cast<char*>(block));
    shelf.with_room.insert(&slab);
    shelf.blocks_taken--;
    if (slab.free.size() < slab.blocks) return;
    empty.insert(&slab);
    empty_bytes += slab.bytes();
    needs_trimming |= !slab.is_worth_keeping() || empty_bytes > most_spare_bytes;
}

void Slabs::trim() {
    if (!needs_trimming) return;
    free_empty_slabs([](const Slab& slab) { return slab.is_worth_keeping(); });
    free_empty_slabs([&](const Slab&) { return empty_bytes <= most_spare_bytes; });
}

void Slabs::free_spare() {
    free_empty_slabs([](const Slab&) { return false; });
}

std::vector<void*> Slabs::starts() const {
    std::vector<void*> all;
    for (const auto& [start, slab] : slabs) all.push_back(start);
    return all;
}

}  // namespace cu2cl
