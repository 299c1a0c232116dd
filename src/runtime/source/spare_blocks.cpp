// The spare blocks of each device, by size.
#include "spare_blocks.h"

#include <algorithm>
#include <map>

namespace cu2cl {
namespace {

constexpr size_t largest_spare = 2 << 20, most_spare_bytes = 64 << 20;

struct Spares {
    std::multimap<size_t, void*> by_size;
    size_t bytes = 0;
};

Spares& spares_of(const Device& device) {
    static auto* const all = new std::map<const Device*, Spares>;
    return (*all)[&device];
}

// Small blocks come in few sizes, so that one that is given back soon fits again.
size_t size_for(size_t bytes) {
    size_t size = 512;
    while (size < bytes && size < largest_spare) size *= 2;
    return std::max(size, bytes);
}

}  // namespace

void* take_block(Device& device, size_t bytes) {
    Spares& spares = spares_of(device);
    const size_t size = size_for(bytes);
    const auto spare = spares.by_size.extract(size);
    if (!spare) return cl::SVMAlloc(device.context, cl::memory_read_write, size, 0);
    spares.bytes -= size;
    return spare.mapped();
}

void give_back_block(Device& device, void* block, size_t bytes) {
    Spares& spares = spares_of(device);
    const size_t size = size_for(bytes);
    if (size > largest_spare || spares.bytes + size > most_spare_bytes)
        return cl::SVMFree(device.context, block);
    spares.by_size.emplace(size, block);
    spares.bytes += size;
}

void free_spare_blocks(Device& device) {
    Spares& spares = spares_of(device);
    for (const auto& [size, block] : spares.by_size) cl::SVMFree(device.context, block);
    spares = {};
}

}  // namespace cu2cl
