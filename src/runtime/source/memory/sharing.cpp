// Makes twins, fills them before a launch and merges them after it.
#include "memory/sharing.h"

#include <algorithm>

#include "memory/managed.h"

namespace cu2cl {
namespace {

struct Twins {
    std::map<Allocation*, Allocation*> by_original;
    // Launches take turns, each from the filling of its twins to their merging.
    std::mutex turn;
};

Twins& twins_on(const Device& device) {
    static auto* const by_device = new std::map<const Device*, Twins>;
    return (*by_device)[&device];
}

std::unique_lock<std::mutex> take_turn(const Device& device) {
    std::mutex& turn = twins_on(device).turn;
    const Unlocked unlocked;
    return std::unique_lock(turn);
}

// To a kernel, the address after registered memory can only be its end.
Allocation* find_for_kernel(const void* pointer) {
    Allocation* const allocation = find_allocation(pointer);
    if (allocation || !pointer) return allocation;
    Allocation* const before = find_allocation(static_cast<const char*>(pointer) - 1);
    return before && before->kind == Memory::registered ? before : nullptr;
}

bool needs_twin(const Allocation& allocation, const Device& device) {
    return (allocation.is_on_host() || allocation.is_managed()) &&
           (!is_addressable(allocation, device) || (allocation.is_on_host() && allocation.mirror));
}

Allocation& twin_on(Device& device, Allocation& original) {
    auto& twins = twins_on(device).by_original;
    if (!twins.count(&original)) {
        Allocation& twin = allocate(device, original.bytes, Memory::internal);
        twin.twin_of = &original;
        twin.mirror = std::make_shared<Mirror>(device, twin.start, original.start, original.bytes);
        twins[&original] = &twin;
    }
    return *twins[&original];
}

}  // namespace

void* give_out_address(Device& device, const void* pointer) {
    void* const address = address_on(device, pointer);
    find_allocation(address)->is_address_given = true;
    return address;
}

void* address_on(Device& device, const void* pointer) {
    char* const address = static_cast<char*>(const_cast<void*>(pointer));
    Allocation* const allocation = find_for_kernel(pointer);
    if (!allocation) return address;
    Allocation& original = allocation->twin_of ? *allocation->twin_of : *allocation;
    char* const start =
        needs_twin(original, device) ? twin_on(device, original).start : original.start;
    return start + (address - allocation->start);
}

void make_own_twin(Allocation& pinned) { twins_on(*pinned.device).by_original[&pinned] = &pinned; }

void release_twins(const void* start) {
    for (Device& device : devices()) {
        auto& twins = twins_on(device).by_original;
        if (!twins.count(find_allocation(start))) continue;
        const auto turn = take_turn(device);
        const auto entry = twins.extract(find_allocation(start));
        if (entry && entry.mapped()->twin_of) release(entry.mapped()->start);
    }
}

void forget_twins(const Device& device) { twins_on(device).by_original.clear(); }

void HostMemoryUse::add(Allocation& allocation, Access access) {
    const Device& device = stream.device;
    const bool is_copied = needs_twin(allocation, device);
    const bool is_unordered =
        allocation.is_on_host() && allocation.block && !device.has_svm_atomics;
    if (access.is_watched && (is_copied || is_unordered)) {
        const char* const kind = allocation.is_managed()             ? "another device's managed"
                                 : allocation.kind == Memory::pinned ? "pinned"
                                                                     : "registered";
        const bool could_be_pinned = allocation.kind == Memory::registered && shares_pinned(device);
        fail_aloud(cudaErrorNotSupported,
                   "kernel " + *current_subject().name + " may wait or signal through " + kind +
                       " memory, which " + device.name +
                       " does not share with the host while a kernel runs; " +
                       (could_be_pinned ? "allocate it with cudaHostAlloc"
                                        : "keep that data in device memory, and copy it"));
    }
    if (is_copied)
        twins[&allocation].is_written |= access.is_written;
    else if (allocation.is_managed())
        managed[&allocation] |= access.is_written;
}

void HostMemoryUse::add(const void* pointer, Access access) {
    Allocation* const allocation = find_for_kernel(pointer);
    if (!allocation) return;
    add(allocation->twin_of ? *allocation->twin_of : *allocation, access);
    if (twins.count(allocation) && !is_addressable(*allocation, stream.device))
        twins[allocation].is_named_by_original = true;
}

void HostMemoryUse::add_everything(Access access) {
    // A program that passes the host's address may have stored it too. A GPU would fault there,
    // but a CPU would reach the original beside its twin, and plain buffers promise no fault.
    const bool would_fault = stream.device.kind != DeviceKind::cpu && stream.device.has_svm;
    for (const auto& [original, twin] : twins) {
        if (would_fault || !twin.is_named_by_original) continue;
        if (!twin.is_written && !access.is_written) continue;
        fail_aloud(cudaErrorNotSupported,
                   "kernel " + *current_subject().name + " is passed host memory, of which " +
                       stream.device.name +
                       " works on a copy, and may also reach it by a pointer that it loads; take "
                       "every pointer to that memory from cudaHostGetDevicePointer");
    }
    for (Allocation* allocation : managed_for(stream)) add(*allocation, access);
    for (const auto& [original, twin] : twins_on(stream.device).by_original)
        add(*original, {access.is_written, access.is_watched && twin->is_address_given});
}

bool HostMemoryUse::needs_step() const {
    const auto is_taken = [](const auto& use) { return is_held(*use.first); };
    return !twins.empty() || std::any_of(managed.begin(), managed.end(), is_taken);
}

bool HostMemoryUse::await_anything(std::unique_lock<std::mutex>& turn) const {
    for (const auto& [allocation, is_written] : managed) {
        if (!is_held(*allocation)) continue;
        turn = {};
        return await_hold(*allocation);
    }
    if (twins.empty()) return false;
    if (!turn) {
        finish_commands(stream);
        turn = take_turn(stream.device);
        return true;
    }
    return std::any_of(twins.begin(), twins.end(), [](auto& it) { return reclaim(*it.first); });
}

void HostMemoryUse::begin() {
    for (const auto& [allocation, is_written] : managed) {
        if (allocation->mirror) allocation->mirror->send(is_written);
        lend(stream, *allocation);
    }
    for (const auto& [original, twin] : twins)
        twin_on(stream.device, *original).mirror->send(twin.is_written);
}

void HostMemoryUse::end() {
    if (twins.empty()) return;
    finish_commands(stream);
    require_healthy(stream.device);
    for (const auto& [original, twin] : twins) {
        if (!twin.is_written) continue;
        while (reclaim(*original)) continue;
        twin_on(stream.device, *original).mirror->fetch();
    }
}

}  // namespace cu2cl
