// Allocates and frees device, managed and pinned memory.
#include "memory.h"

#include <algorithm>

#include "spare_blocks.h"
#include "bare_launches.h"

namespace cu2cl {
namespace {

// CUDA promises this alignment, which is more than some drivers accept.
constexpr size_t alignment = 256;

char* align(void* pointer) {
    return static_cast<char*>(pointer) + (-reinterpret_cast<uintptr_t>(pointer) & (alignment - 1));
}

bool needs_preparation(const Allocation& allocation) {
    return !allocation.svm || (allocation.is_managed() && !allocation.device->is_fine_grained);
}

Allocation& add(const Allocation& allocation) {
    Allocations& all = allocations();
    all.generation++;
    all.needing_preparation += needs_preparation(allocation);
    note_allocation(allocation);
    return all.by_start[allocation.start] = allocation;
}

size_t free_bytes_of(const Device& device) {
    size_t used = 0;
    for (const auto& [start, allocation] : allocations().by_start) {
        if (allocation.device == &device && !allocation.is_on_host()) used += allocation.bytes;
    }
    return device.properties.totalGlobalMem - std::min(used, device.properties.totalGlobalMem);
}

// Drivers pin the host memory of such a buffer, which makes copies quick and asynchronous.
void allocate_pinned(Allocation& allocation) {
    Device& device = *allocation.device;
    const size_t bytes = allocation.bytes + 1;
    allocation.buffer =
        cl::CreateBuffer(device.context, cl::memory_from_host, bytes, nullptr, nullptr);
    require(allocation.buffer, cudaErrorMemoryAllocation);
    allocation.start = static_cast<char*>(cl::EnqueueMapBuffer(device.service, allocation.buffer,
                                                               true, cl::map_read_write, 0, bytes,
                                                               0, nullptr, nullptr, nullptr));
    if (!allocation.start) cl::ReleaseMemObject(allocation.buffer);
    require(allocation.start, cudaErrorMemoryAllocation);
}

void allocate_shared(Allocation& allocation) {
    Device& device = *allocation.device;
    const bool is_shared_with_host = allocation.is_managed() || allocation.is_on_host();
    const cl::Bits granularity =
        is_shared_with_host && device.is_fine_grained ? cl::memory_fine_grained : cl::Bits{};
    // The spare bytes also keep a pointer one past the end inside the driver's allocation.
    const size_t bytes = allocation.bytes + alignment;
    allocation.is_reusable = allocation.kind == Memory::device;
    if (allocation.is_reusable)
        allocation.svm = take_block(device, bytes);
    else
        allocation.svm =
            cl::SVMAlloc(device.context, cl::memory_read_write | granularity, bytes, 0);
    require(allocation.svm, cudaErrorMemoryAllocation);
    allocation.start = align(allocation.svm);
    if (needs_preparation(allocation)) {
        cl::check(cl::EnqueueSVMMap(device.service, true, cl::map_read_write, allocation.svm, bytes,
                                    0, nullptr, nullptr),
                  "mapping managed memory");
    }
}

cudaError_t allocate_for_program(const char* function, void** pointer, size_t bytes, Memory kind,
                                 unsigned flags = 0) {
    return call(function, [&] {
        output(pointer) = nullptr;
        Device& device = current_device();
        require_healthy(device);
        if (bytes == 0) return;
        Allocation& allocation = allocate(device, bytes, kind);
        allocation.flags = flags;
        *pointer = allocation.start;
    });
}

// Freeing waits for the device, as in CUDA.
void free_for_program(void* pointer, std::initializer_list<Memory> kinds, cudaError_t otherwise) {
    const auto find = [&]() -> Allocation& {
        Allocation* allocation = find_allocation(pointer);
        require(allocation && allocation->start == pointer, otherwise);
        require(std::find(kinds.begin(), kinds.end(), allocation->kind) != kinds.end(), otherwise);
        return *allocation;
    };
    Device& device = *find().device;
    drain(device);
    release(find().start);
    require_healthy(device);
}

Allocation& host_allocation(const void* pointer) {
    Allocation* allocation = find_allocation(pointer);
    require(allocation && allocation->is_on_host());
    return *allocation;
}

void* address_on_device(Allocation& allocation, const void* pointer) {
    char* const start = allocation.svm ? allocation.start : twin_of(allocation).start;
    return start + (static_cast<const char*>(pointer) - allocation.start);
}

cudaError_t accept_hint(const char* function, const void* pointer) {
    return call(function, [&] {
        const Allocation* allocation = find_allocation(pointer);
        require(allocation && allocation->is_managed());
    });
}

}  // namespace

Allocations& allocations() {
    static auto* const all = new Allocations;
    return *all;
}

Allocation& allocate(Device& device, size_t bytes, Memory kind) {
    if (bytes > device.properties.totalGlobalMem) {
        fail(cudaErrorMemoryAllocation,
             std::to_string(bytes) + " bytes are more than the device has");
    }
    // Drivers may promise memory that they lack, and fail only when it is used.
    const size_t large = 16 << 20;
    if (bytes >= large && kind != Memory::pinned)
        require(bytes <= free_bytes_of(device), cudaErrorMemoryAllocation);

    Allocation allocation;
    allocation.device = &device;
    allocation.kind = kind;
    allocation.bytes = bytes;
    if (kind == Memory::pinned && !device.is_fine_grained)
        allocate_pinned(allocation);
    else
        allocate_shared(allocation);
    return add(allocation);
}

void release(const void* start) {
    Allocations& all = allocations();
    const auto entry = all.by_start.find(static_cast<const char*>(start));
    if (entry == all.by_start.end()) return;
    const Allocation allocation = entry->second;
    all.by_start.erase(entry);
    all.generation++;
    all.needing_preparation -= needs_preparation(allocation);
    note_release(allocation);

    Device& device = *allocation.device;
    if (allocation.twin) release(allocation.twin->start);
    if (allocation.buffer) {
        cl::EnqueueUnmapMemObject(device.service, allocation.buffer, allocation.start, 0, nullptr,
                                  nullptr);
        cl::Finish(device.service);
        cl::ReleaseMemObject(allocation.buffer);
    } else if (allocation.is_reusable) {
        give_back_block(device, allocation.svm, allocation.bytes + alignment);
    } else if (allocation.svm) {
        if (needs_preparation(allocation) && !allocation.is_lent) {
            cl::EnqueueSVMUnmap(device.service, allocation.svm, 0, nullptr, nullptr);
            cl::Finish(device.service);
        }
        cl::SVMFree(device.context, allocation.svm);
    }
}

void free_on_device(void* pointer) {
    Allocation* const allocation = find_allocation(pointer);
    if (allocation && allocation->start == pointer && allocation->is_in_use) {
        allocation->is_in_use = false;
        if (!allocation->owner.expired()) return;
        allocation->kind = Memory::device;
    }
    free_for_program(pointer, {Memory::device, Memory::managed}, cudaErrorInvalidValue);
}

void free_all(Device& device) {
    std::vector<const void*> starts;
    for (const auto& [start, allocation] : allocations().by_start) {
        if (allocation.device == &device && allocation.kind != Memory::managed_variable)
            starts.push_back(start);
    }
    for (const void* start : starts) {
        const Allocation* allocation = find_allocation(start);
        if (allocation && !allocation->twin_of) release(start);
    }
    free_spare_blocks(device);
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

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned) {
    return allocate_for_program(__func__, pointer, bytes, Memory::managed);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return allocate_for_program(__func__, pointer, bytes, Memory::pinned);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    return allocate_for_program(__func__, pointer, bytes, Memory::pinned, flags);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    if (!pitch) return call(__func__, [] { fail(cudaErrorInvalidValue); });
    const size_t row_alignment = 512;
    *pitch = (width + row_alignment - 1) / row_alignment * row_alignment;
    size_t bytes;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes)) bytes = SIZE_MAX;
    return allocate_for_program(__func__, pointer, bytes, Memory::device);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    if (!pointer) return call(__func__, [] { fail(cudaErrorInvalidValue); });
    *pointer = {nullptr, 0, extent.width, extent.height};
    size_t rows;
    if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaFree(void* pointer) {
    return call(__func__, [&] {
        // Programs free null to start the device.
        current_device();
        if (pointer) free_on_device(pointer);
    });
}

cudaError_t cudaFreeHost(void* pointer) {
    return call(__func__, [&] {
        if (pointer) free_for_program(pointer, {Memory::pinned}, cudaErrorInvalidValue);
    });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return call(__func__, [&] {
        require(pointer && bytes);
        Allocation allocation;
        allocation.device = &current_device();
        allocation.kind = Memory::registered;
        allocation.start = static_cast<char*>(pointer);
        allocation.bytes = bytes;
        allocation.flags = flags;
        const auto next = allocations().by_start.upper_bound(allocation.start);
        const bool reaches_next =
            next != allocations().by_start.end() && next->first < allocation.start + bytes;
        require(!find_allocation(pointer) && !reaches_next, cudaErrorHostMemoryAlreadyRegistered);
        add(allocation);
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return call(__func__, [&] {
        free_for_program(pointer, {Memory::registered}, cudaErrorHostMemoryNotRegistered);
    });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned) {
    return call(__func__,
                [&] { output(on_device) = address_on_device(host_allocation(on_host), on_host); });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
    return call(__func__,
                [&] { output(flags) = host_allocation(pointer).flags | cudaHostAllocMapped; });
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

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t, int, cudaStream_t) {
    return accept_hint(__func__, pointer);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t, cudaMemoryAdvise, int) {
    return accept_hint(__func__, pointer);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* pointer, size_t, unsigned) {
    return accept_hint(__func__, pointer);
}
