// Device memory on OpenCL 1.2's buffers. The program's addresses are those of a range that the host
// reserves, and each arena is the buffer that stands for one part of it. Every kernel is passed all
// arenas, and finds the place of each access in them (`support/arenas.cl`). So a buffer may move,
// and an arena grows by being copied.
//
// OpenCL leaves it undefined when two queues change one buffer, so all streams share one queue.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "memory/device_memory.h"
#include "memory/free_ranges.h"

namespace cu2cl {
namespace {

// Blocks are multiples of this, and the extents have an entry for each.
constexpr size_t granule = 256;
constexpr size_t least_arena_bytes = 64 << 10, doubling_limit = 64 << 20;
// Under a simulator, an access up to so far past an allocation cannot reach the next.
constexpr size_t guard_bytes = 4096;

size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

struct Arena {
    // It holds the first `bytes` of the arena's part.
    cl::Buffer buffer = nullptr;
    size_t bytes = 0, blocks = 0;
    FreeRanges free;
};

class Arenas : public DeviceMemory {
public:
    explicit Arenas(Device& device)
        : device(device), part_bytes(device.max_allocation / granule * granule) {
        // Twice the device's memory leaves room for gaps.
        const size_t wanted = 2 * device.properties.totalGlobalMem / part_bytes + 1;
        arenas.resize(device.is_simulator ? 1 : std::min(wanted, most_arenas));
        for (Arena& arena : arenas) arena.free.add(0, part_bytes);
        void* const range = mmap(nullptr, arenas.size() * part_bytes, PROT_NONE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (range == MAP_FAILED) {
            fail_aloud(cudaErrorMemoryAllocation, "cannot reserve addresses for the memory of " +
                                                      device.name + ": " + std::strerror(errno));
        }
        start = static_cast<char*>(range);
    }

    Block allocate(size_t bytes, size_t alignment, BlockKind kind) override {
        const size_t least = round_up(bytes + (alignment - granule), granule);
        if (least > part_bytes) return {};
        // A pointer one past the end must not be another allocation's.
        const size_t spare = device.is_simulator ? guard_bytes : granule;
        const size_t size = std::min(least + spare, part_bytes);
        for (Arena& arena : arenas) {
            const std::optional<size_t> offset = arena.free.take(size);
            if (!offset) continue;
            char* const handle = start + (&arena - arenas.data()) * part_bytes + *offset;
            if (!grow(arena, *offset + size) ||
                (kind != BlockKind::coarse && !open_to_host(handle, size))) {
                arena.free.add(*offset, size);
                continue;
            }
            arena.blocks++;
            taken[handle] = {size, kind};
            char* const first = handle + (-reinterpret_cast<uintptr_t>(handle) & (alignment - 1));
            set_extents(first, bytes / granule, granule);
            if (bytes % granule) set_extents(first + bytes / granule * granule, 1, bytes % granule);
            return {handle, first};
        }
        return {};
    }

    void deallocate(void* handle) override {
        const auto [size, kind] = taken.extract(handle).mapped();
        const auto [arena, offset] = place_of(handle);
        arena->free.add(offset, size);
        arena->blocks--;
        set_extents(handle, size / granule, 0);
        if (kind != BlockKind::coarse) discard_pages(handle, size);
    }

    void trim() override {}

    void free_spare() override {
        for (Arena& arena : arenas) {
            if (arena.blocks || !arena.buffer) continue;
            cl::ReleaseMemObject(std::exchange(arena.buffer, nullptr));
            arena.bytes = 0;
            changes++;
        }
    }

    cl::Queue create_queue() override {
        cl::RetainCommandQueue(device.service);
        return device.service;
    }

    cl::Status copy(cl::Queue queue, bool waits, void* to, const void* from, size_t bytes,
                    cl::Event* event) override {
        const Place target = side_of(to), source = side_of(from);
        if (target.arena && !source.arena)
            return enqueue_write(queue, waits, target, from, bytes, event);
        if (source.arena && !target.arena)
            return enqueue_read(queue, waits, to, source, bytes, event);
        if (!target.arena) {
            // OpenCL 1.2 has no command for this.
            const cl::Status status = cl::Finish(queue);
            std::memmove(to, from, bytes);
            return status ? status : cl::EnqueueMarkerWithWaitList(queue, 0, nullptr, event);
        }
        const cl::Status status =
            cl::EnqueueCopyBuffer(queue, source.arena->buffer, target.arena->buffer, source.offset,
                                  target.offset, bytes, 0, nullptr, event);
        return status || !waits ? status : cl::Finish(queue);
    }

    cl::Status fill(cl::Queue queue, void* to, const void* pattern, size_t pattern_bytes,
                    size_t bytes, cl::Event* event) override {
        const auto [arena, offset] = place_of(to);
        return cl::EnqueueFillBuffer(queue, arena->buffer, pattern, pattern_bytes, offset, bytes, 0,
                                     nullptr, event);
    }

    cl::Status write(void* to, const void* from, size_t bytes) override {
        return enqueue_write(device.service, true, place_of(to), from, bytes, nullptr);
    }

    cl::Status read(void* to, const void* from, size_t bytes) override {
        return enqueue_read(device.service, true, to, place_of(from), bytes, nullptr);
    }

    // The host's side is always there.
    cl::Status map(cl::Queue queue, void*, size_t, cl::Event* event) override {
        return cl::EnqueueMarkerWithWaitList(queue, 0, nullptr, event);
    }

    cl::Status unmap(cl::Queue queue, void*, cl::Event* event) override {
        return cl::EnqueueMarkerWithWaitList(queue, 0, nullptr, event);
    }

    std::string build_options() const override {
        return device.is_simulator ? " -DCU2CL_CHECKS_BOUNDS" : "";
    }

    std::string options_for_growth(bool is_final) const override {
        const bool is_needed = is_final ? arenas.size() > 1 : has_several();
        return is_needed ? " -DCU2CL_ARENA_BYTES=" + std::to_string(part_bytes) + "ul" : "";
    }

    uint64_t generation(bool) const override { return changes; }

    void declare(cl::Kernel kernel, uint32_t index) const override {
        const auto pass = [&](auto value) {
            cl::check(cl::SetKernelArg(kernel, index++, sizeof value, &value), "passing an arena");
        };
        pass(start);
        pass(has_several() ? arenas.size() * part_bytes : arenas[0].bytes);
        pass(extents.buffer);
        for (size_t number = 0; number < most_arenas; number++)
            pass(number < arenas.size() ? arenas[number].buffer : nullptr);
    }

private:
    struct Place {
        // Null for the host's ordinary memory.
        Arena* arena;
        size_t offset;
    };

    Place place_of(const void* address) {
        const size_t offset =
            reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start);
        if (offset >= arenas.size() * part_bytes) return {nullptr, 0};
        return {&arenas[offset / part_bytes], offset % part_bytes};
    }

    // What a copy takes at this address.
    Place side_of(const void* address) {
        const Place place = place_of(address);
        if (!place.arena) return place;
        const BlockKind kind = std::prev(taken.upper_bound(address))->second.second;
        return kind == BlockKind::fine ? Place{nullptr, 0} : place;
    }

    bool has_several() const {
        return std::any_of(arenas.begin() + 1, arenas.end(), [](auto& it) { return it.buffer; });
    }

    static cl::Status enqueue_read(cl::Queue queue, bool waits, void* to, Place from, size_t bytes,
                                   cl::Event* event) {
        return cl::EnqueueReadBuffer(queue, from.arena->buffer, waits, from.offset, bytes, to, 0,
                                     nullptr, event);
    }

    static cl::Status enqueue_write(cl::Queue queue, bool waits, Place to, const void* from,
                                    size_t bytes, cl::Event* event) {
        return cl::EnqueueWriteBuffer(queue, to.arena->buffer, waits, to.offset, bytes, from, 0,
                                      nullptr, event);
    }

    // A page stays open, as a neighbour may share it.
    static bool open_to_host(char* block, size_t bytes) {
        const size_t before = reinterpret_cast<uintptr_t>(block) % getpagesize();
        return mprotect(block - before, before + bytes, PROT_READ | PROT_WRITE) == 0;
    }

    static void discard_pages(void* block, size_t bytes) {
        const uintptr_t page = getpagesize(), address = reinterpret_cast<uintptr_t>(block);
        const uintptr_t first = round_up(address, page), end = (address + bytes) / page * page;
        if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_DONTNEED);
    }

    // Makes its buffer hold at least so many bytes, if the device has room for the old and the new.
    bool grow(Arena& arena, size_t least) {
        if (least <= arena.bytes) return true;
        // A simulator's memory is the host's, whatever it says.
        size_t room = device.is_simulator ? SIZE_MAX : device.properties.totalGlobalMem;
        for (const Arena& other : arenas) room -= other.bytes;
        // What is spare here is of no use to a block that goes to another arena.
        const size_t spare = std::max(std::min(arena.bytes, doubling_limit), arena.bytes / 8);
        const size_t ample =
            std::min(std::max({least, round_up(arena.bytes + spare, granule), least_arena_bytes}),
                     part_bytes);
        const size_t known = extents.bytes, bytes = ample <= room ? ample : least;
        if (bytes > room) return false;
        if (device.is_simulator && bytes / granule * sizeof(uint16_t) > known) {
            if (!replace(extents, bytes / granule * sizeof(uint16_t))) return false;
            const size_t old_granules = known / sizeof(uint16_t);
            set_extents(start + old_granules * granule, bytes / granule - old_granules, 0);
        }
        return replace(arena, bytes) || (least < bytes && replace(arena, least));
    }

    // The commands that are in the queue keep the old buffer alive.
    bool replace(Arena& arena, size_t bytes) {
        const cl::Buffer buffer =
            cl::CreateBuffer(device.context, cl::memory_read_write, bytes, nullptr, nullptr);
        if (!buffer) return false;
        if (arena.buffer && cl::EnqueueCopyBuffer(device.service, arena.buffer, buffer, 0, 0,
                                                  arena.bytes, 0, nullptr, nullptr)) {
            cl::ReleaseMemObject(buffer);
            return false;
        }
        cl::Flush(device.service);
        if (arena.buffer) cl::ReleaseMemObject(arena.buffer);
        arena.buffer = buffer;
        arena.bytes = bytes;
        changes++;
        return true;
    }

    void set_extents(const void* first, size_t granules, uint16_t extent) {
        if (!device.is_simulator || !granules) return;
        cl::EnqueueFillBuffer(device.service, extents.buffer, &extent, sizeof extent,
                              place_of(first).offset / granule * sizeof extent,
                              granules * sizeof extent, 0, nullptr, nullptr);
        cl::Flush(device.service);
    }

    Device& device;
    const size_t part_bytes;
    char* start;
    std::vector<Arena> arenas;
    // The size and kind of each block.
    std::map<const void*, std::pair<size_t, BlockKind>> taken;
    // Under a simulator: for each granule, how many of its bytes belong to an allocation.
    Arena extents;
    uint64_t changes = 1;
};

}  // namespace

std::unique_ptr<DeviceMemory> memory_in_arenas(Device& device) {
    return std::make_unique<Arenas>(device);
}

}  // namespace cu2cl
