// Allocates and frees device and managed memory, and knows every allocation.
#include "memory/memory.h"

#include <algorithm>

#include "graphs/capture.h"
#include "memory/managed.h"
#include "memory/pinned.h"
#include "memory/sharing.h"

namespace cu2cl {
namespace {

// CUDA promises this alignment, which is more than some drivers accept.
constexpr size_t least_alignment = 256;

size_t free_bytes_of(const Device& device) {
    size_t used = 0;
    for (const auto& [start, allocation] : allocations().by_start) {
        if (allocation.device == &device && (!allocation.is_on_host() || allocation.mirror))
            used += allocation.bytes;
    }
    return device.properties.totalGlobalMem - std::min(used, device.properties.totalGlobalMem);
}

bool take_block(Allocation& allocation, size_t alignment) {
    Device& device = *allocation.device;
    BlockKind kind = allocation.is_on_host() ? BlockKind::fine : BlockKind::coarse;
    if (allocation.is_managed())
        kind = device.is_fine_grained ? BlockKind::fine : BlockKind::mappable;
    alignment = std::max(alignment, least_alignment);
    Block block = device.memory->allocate(allocation.bytes, alignment, kind);
    if (!block.handle) {
        device.memory->free_spare();
        block = device.memory->allocate(allocation.bytes, alignment, kind);
    }
    allocation.block = block.handle;
    allocation.start = block.start;
    if (block.handle && kind != BlockKind::coarse && !device.has_svm) {
        allocation.mirror =
            std::make_shared<Mirror>(device, block.start, block.start, allocation.bytes);
    }
    return block.handle;
}

// There a pointer to it holds wherever it is stored.
bool has_pinned_blocks(const Device& device) {
    return device.is_fine_grained || (!device.has_svm && !device.reaches_host_memory);
}

// NVIDIA's driver takes more than its limit, so this is asked only after a refusal.
void require_within_limit(const Device& device, size_t bytes) {
    if (bytes <= device.max_allocation || bytes > free_bytes_of(device) || device.is_nvidia ||
        device.lifts_max_allocation)
        return;
    fail_aloud(cudaErrorMemoryAllocation,
               "the driver of " + device.name + " allows at most " +
                   std::to_string(device.max_allocation) +
                   " bytes in one allocation; divide the data among several");
}

}  // namespace

Allocations& allocations() {
    static auto* const all = new Allocations;
    return *all;
}

Allocation& add_allocation(const Allocation& allocation) {
    allocations().generation++;
    return allocations().by_start[allocation.start] = allocation;
}

Allocation& allocate(Device& device, size_t bytes, Memory kind, unsigned flags, size_t alignment) {
    Allocation allocation;
    allocation.device = &device;
    allocation.kind = kind;
    allocation.bytes = bytes;
    allocation.flags = flags;
    const size_t total = device.properties.totalGlobalMem;
    const bool lies_in_hosts = allocation.is_managed() && device.is_fine_grained;
    if (kind == Memory::pinned) {
        if (!has_pinned_blocks(device) || bytes > total || !take_block(allocation, alignment))
            allocate_pinned(allocation);
    } else if (allocation.is_managed() && device.has_managed_on_host) {
        allocate_shared_with_host(allocation);
    } else if (bytes > std::max(total, lies_in_hosts ? host_memory_bytes() : 0)) {
        fail(cudaErrorMemoryAllocation,
             std::to_string(bytes) + " bytes are more than the device has");
    } else if (!take_block(allocation, alignment)) {
        require_within_limit(device, bytes);
        fail(cudaErrorMemoryAllocation);
    }
    Allocation& added = add_allocation(allocation);
    add_managed(added);
    if (kind == Memory::pinned && added.mirror) make_own_twin(added);
    return added;
}

Allocation& allocate_or_wait(Device& device, size_t bytes, Memory kind, unsigned flags) {
    try {
        return allocate(device, bytes, kind, flags);
    } catch (const Failure& failure) {
        if (failure.error != cudaErrorMemoryAllocation || !failure.detail.empty()) throw;
    }
    drain(device);
    return allocate(device, bytes, kind, flags);
}

void release(const void* start) {
    Allocations& all = allocations();
    const auto entry = all.by_start.find(static_cast<const char*>(start));
    if (entry == all.by_start.end()) return;
    Allocation& allocation = entry->second;
    remove_managed(allocation);
    if (allocation.block)
        allocation.device->memory->deallocate(allocation.block);
    else if (allocation.kind == Memory::pinned || allocation.is_managed())
        free_pinned(allocation);
    all.by_start.erase(entry);
    all.generation++;
}

void free_all(Device& device) {
    forget_retired(device);
    forget_twins(device);
    std::vector<const void*> starts;
    for (const auto& [start, allocation] : allocations().by_start) {
        if (allocation.device == &device && allocation.kind != Memory::managed_variable)
            starts.push_back(start);
    }
    for (const void* start : starts) {
        release_twins(start);
        release(start);
    }
    device.memory->free_spare();
}

cudaError_t allocate_for_program(const char* function, void** pointer, size_t bytes, Memory kind,
                                 unsigned flags) {
    return call(function, [&] {
        output(pointer) = nullptr;
        if (bytes == 0) return void(devices());
        Device& device = current_device();
        require_safe_beside_captures();
        *pointer = allocate_or_wait(device, bytes, kind, flags).start;
    });
}

void free_for_program(void* pointer, std::initializer_list<Memory> kinds, cudaError_t otherwise) {
    const auto find = [&]() -> Allocation& {
        Allocation* allocation = find_allocation(pointer);
        require(allocation && allocation->start == pointer, otherwise);
        require(std::find(kinds.begin(), kinds.end(), allocation->kind) != kinds.end(), otherwise);
        return *allocation;
    };
    Device& device = *find().device;
    require_safe_beside_captures();
    const bool is_everyones = find().kind != Memory::device;
    for (Device& user : devices()) {
        if (&user == &device || (is_everyones && user.context)) drain(user);
    }
    release_twins(find().start);
    release(find().start);
    device.memory->trim();
    require_healthy(device);
}

bool is_kept_by_graph(const void* pointer) {
    Allocation* const allocation = find_allocation(pointer);
    if (!allocation || allocation->start != pointer || !allocation->is_in_use) return false;
    allocation->is_in_use = false;
    if (!allocation->owner.expired()) return true;
    allocation->kind = Memory::device;
    return false;
}

Allocation* find_allocation(const void* pointer) {
    auto& by_start = allocations().by_start;
    const auto after = by_start.upper_bound(static_cast<const char*>(pointer));
    if (after == by_start.begin()) return nullptr;
    Allocation& allocation = std::prev(after)->second;
    // The address after registered memory belongs to something else.
    const char* const last =
        allocation.start + allocation.bytes - (allocation.kind == Memory::registered);
    return pointer <= last ? &allocation : nullptr;
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return allocate_for_program(__func__, pointer, bytes, Memory::device);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return refuse(__func__, cudaErrorInvalidValue);
    return allocate_for_program(__func__, pointer, bytes, Memory::managed, flags);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    if (!pitch) return refuse(__func__, cudaErrorInvalidValue);
    const size_t row_alignment = 512;
    *pitch = (width + row_alignment - 1) / row_alignment * row_alignment;
    size_t bytes;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes)) bytes = SIZE_MAX;
    return allocate_for_program(__func__, pointer, bytes, Memory::device);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    if (!pointer) return refuse(__func__, cudaErrorInvalidValue);
    *pointer = {nullptr, 0, extent.width, extent.height};
    size_t rows;
    if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaFree(void* pointer) {
    return call(__func__, [&] {
        // Programs free null to start the device.
        current_device();
        require_safe_beside_captures();
        if (pointer && !is_kept_by_graph(pointer))
            free_for_program(pointer, {Memory::device, Memory::managed}, cudaErrorInvalidValue);
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return call(__func__, [&] {
        void* const address = const_cast<void*>(pointer);
        output(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
        const Allocation* allocation = find_allocation(pointer);
        if (!allocation) return;
        *attributes = {cudaMemoryTypeDevice, allocation->device->index, address, address};
        if (allocation->is_managed())
            attributes->type = cudaMemoryTypeManaged;
        else if (allocation->is_on_host())
            attributes->type = cudaMemoryTypeHost;
        else
            attributes->hostPointer = nullptr;
    });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
    return call(__func__, [&] {
        const Device& device = current_device();
        if (free_bytes) *free_bytes = free_bytes_of(device);
        if (total_bytes) *total_bytes = device.properties.totalGlobalMem;
    });
}
