// Memory that both the host and kernels use, where the device's memory is not coherent with the
// host's.
//
// Managed memory is coarse-grained: it stays mapped on the host, is unmapped (lent) for a command
// that may touch it, and is mapped again before a synchronisation or a callback. The host goes on
// using pinned and registered memory while the device works, so that cannot be unmapped. Kernels
// use a twin of it, which is filled before the launch and copied back after.
#include <set>

#include "memory.h"

namespace cu2cl {
namespace {

struct Lending {
    std::set<char*> lent;
    std::map<Stream*, std::weak_ptr<Stream>> borrowers;
    // Follows the latest mapping or unmapping.
    cl::SharedEvent fence;
    // The streams that are known to be behind the fence.
    std::set<Stream*> fenced;
};

Lending& lending_of(const Device& device) {
    static auto* const by_device = new std::map<const Device*, Lending>;
    return (*by_device)[&device];
}

void pass_fence(Stream& stream, Lending& lending) {
    if (lending.fence && lending.fenced.insert(&stream).second) wait_for(stream, lending.fence);
}

void enqueue_copy(Stream& stream, const Allocation& to, const Allocation& from) {
    cl::check(cl::EnqueueSVMMemcpy(stream.queue, false, to.start, from.start, from.bytes, 0,
                                   nullptr, nullptr),
              "copying mapped memory");
}

}  // namespace

void keep_on_host(Stream& stream) {
    Lending& lending = lending_of(stream.device);
    lending.fence = mark(stream);
    lending.fenced = {&stream};
}

void lend(Stream& stream, Allocation& allocation) {
    if (!allocation.is_managed() || allocation.device->is_fine_grained) return;
    Lending& lending = lending_of(stream.device);
    pass_fence(stream, lending);
    lending.borrowers[&stream] = stream.weak_from_this();
    if (allocation.is_lent) return;
    cl::check(cl::EnqueueSVMUnmap(stream.queue, allocation.svm, 0, nullptr, nullptr),
              "unmapping managed memory");
    allocation.is_lent = true;
    lending.lent.insert(allocation.start);
    keep_on_host(stream);
}

bool is_lent(const Device& device) { return !lending_of(device).lent.empty(); }

bool return_to_host(Stream& stream) {
    if (allocations().needing_preparation == 0) return false;
    Lending& lending = lending_of(stream.device);
    // Another stream may still be mapping what this one used.
    pass_fence(stream, lending);
    if (lending.lent.empty()) return false;
    for (const auto& [address, weak] : lending.borrowers) {
        const SharedStream borrower = weak.lock();
        if (borrower && address != &stream) wait_for(stream, mark(*borrower));
    }
    for (char* start : lending.lent) {
        Allocation* allocation = find_allocation(start);
        if (!allocation || !allocation->is_lent) continue;
        const size_t bytes =
            allocation->start + allocation->bytes - static_cast<char*>(allocation->svm);
        cl::EnqueueSVMMap(stream.queue, false, cl::map_read_write, allocation->svm, bytes, 0,
                          nullptr, nullptr);
        allocation->is_lent = false;
    }
    lending.lent.clear();
    lending.borrowers.clear();
    keep_on_host(stream);
    return true;
}

Allocation& twin_of(Allocation& on_host) {
    if (!on_host.twin) {
        on_host.twin = &allocate(*on_host.device, on_host.bytes, Memory::internal);
        on_host.twin->twin_of = &on_host;
        // Copies to and from twins are not tracked.
        on_host.device->bare_launches.are_allowed = false;
    }
    return *on_host.twin;
}

void HostMemoryUse::prepare(Allocation& allocation, bool is_written) {
    if (allocation.svm) return lend(stream, allocation);
    const auto [entry, is_new] = is_twin_written.emplace(&allocation, is_written);
    entry->second |= is_written;
    if (!is_new) return;
    // The whole twin is copied each way, so launches in different streams must take turns.
    if (allocation.twin_last_use) wait_for(stream, allocation.twin_last_use);
    enqueue_copy(stream, twin_of(allocation), allocation);
}

const void* HostMemoryUse::prepare(const void* pointer, bool is_written) {
    if (allocations().needing_preparation == 0) return pointer;
    Allocation* const allocation = find_allocation(pointer);
    if (!allocation || allocation->device != &stream.device) return pointer;
    prepare(allocation->twin_of ? *allocation->twin_of : *allocation, is_written);
    if (!allocation->twin) return pointer;
    return allocation->twin->start + (static_cast<const char*>(pointer) - allocation->start);
}

void HostMemoryUse::prepare_all() {
    if (allocations().needing_preparation == 0) return;
    for (auto& [start, allocation] : allocations().by_start) {
        if (allocation.device == &stream.device && (allocation.is_managed() || allocation.twin)) {
            prepare(allocation, true);
        }
    }
}

void HostMemoryUse::finish() {
    for (const auto& [allocation, is_written] : is_twin_written) {
        if (is_written) enqueue_copy(stream, *allocation, *allocation->twin);
        allocation->twin_last_use = mark(stream);
    }
}

}  // namespace cu2cl
