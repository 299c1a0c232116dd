// Allocates pinned memory, and answers the calls about pinned and registered memory.
#include "memory/pinned.h"

#include <unistd.h>

#include <cstdlib>

#include "graphs/capture.h"
#include "memory/host_buffers.h"
#include "memory/sharing.h"

namespace cu2cl {
namespace {

void allocate_buffer(Allocation& allocation, size_t bytes) {
    Device& device = *allocation.device;
    allocation.buffer = create_host_buffer(device, bytes);
    if (!allocation.buffer) return;
    allocation.start = static_cast<char*>(cl::EnqueueMapBuffer(device.service, allocation.buffer,
                                                               true, cl::map_read_write, 0, bytes,
                                                               0, nullptr, nullptr, nullptr));
    if (!allocation.start) cl::ReleaseMemObject(allocation.buffer);
}

void allocate_intels(Allocation& allocation) {
    const Device& device = *allocation.device;
    if (allocation.bytes >= host_memory_bytes()) return;
    allocation.start = static_cast<char*>(
        device.intel.HostMemAlloc(device.context, nullptr, allocation.bytes + 1, 0, nullptr));
}

Allocation& host_allocation(const void* pointer) {
    Allocation* allocation = find_allocation(pointer);
    require(allocation && allocation->is_on_host());
    return *allocation;
}

}  // namespace

size_t host_memory_bytes() { return size_t(sysconf(_SC_PHYS_PAGES)) * getpagesize(); }

void allocate_shared_with_host(Allocation& allocation) {
    const Device& device = *allocation.device;
    if (device.intel.HostMemAlloc) {
        allocate_intels(allocation);
    } else if (!are_host_buffers_shared(device)) {
        fail_aloud(cudaErrorNotSupported,
                   device.name +
                       " cannot share managed memory with the host while a kernel runs; if the "
                       "program leaves it alone meanwhile, set CU2CL_SVM=coarse");
    } else if (allocation.bytes < host_memory_bytes()) {
        allocate_buffer(allocation, allocation.bytes + 1);
    }
    require(allocation.start, cudaErrorMemoryAllocation);
}

void allocate_pinned(Allocation& allocation) {
    const Device& device = *allocation.device;
    require(allocation.bytes < host_memory_bytes(), cudaErrorMemoryAllocation);
    // A pointer one past the end stays inside.
    const size_t bytes = allocation.bytes + 1;
    if (device.intel.HostMemAlloc) {
        allocate_intels(allocation);
    } else if (device.has_svm && !device.is_fine_grained && !device.reaches_host_memory) {
        allocate_buffer(allocation, bytes);
    }
    // The driver's limits are not the host's.
    void* ordinary = nullptr;
    if (!allocation.start && posix_memalign(&ordinary, getpagesize(), bytes) == 0) {
        allocation.start = static_cast<char*>(ordinary);
        allocation.is_ordinary = true;
    }
    require(allocation.start, cudaErrorMemoryAllocation);
}

void free_pinned(const Allocation& allocation) {
    const Device& device = *allocation.device;
    if (allocation.is_ordinary) {
        std::free(allocation.start);
    } else if (allocation.buffer) {
        cl::EnqueueUnmapMemObject(device.service, allocation.buffer, allocation.start, 0, nullptr,
                                  nullptr);
        cl::Finish(device.service);
        cl::ReleaseMemObject(allocation.buffer);
    } else {
        device.intel.MemFree(device.context, allocation.start);
    }
}

bool shares_pinned(const Device& device) {
    return device.reaches_host_memory || device.is_fine_grained || device.intel.HostMemAlloc ||
           (device.has_svm && are_host_buffers_shared(device));
}

bool is_addressable(const Allocation& allocation, const Device& device) {
    // A variable's address cannot be passed as an integer.
    const bool is_hosts = allocation.is_on_host() || (allocation.kind == Memory::managed &&
                                                      allocation.device->is_fine_grained);
    if (is_hosts && device.reaches_host_memory) return true;
    if (allocation.is_ordinary || allocation.device != &device) return false;
    return allocation.kind != Memory::pinned || allocation.block || shares_pinned(device);
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return allocate_for_program(__func__, pointer, bytes, Memory::pinned);
}

// All pinned memory is portable and mapped, and write combining only changes its speed.
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    if (flags >= 2 * cudaHostAllocWriteCombined) return refuse(__func__, cudaErrorInvalidValue);
    return allocate_for_program(__func__, pointer, bytes, Memory::pinned, flags);
}

cudaError_t cudaFreeHost(void* pointer) {
    return call(__func__, [&] {
        if (pointer) free_for_program(pointer, {Memory::pinned}, cudaErrorInvalidValue);
    });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return call(__func__, [&] {
        require(pointer && bytes && flags < 2 * cudaHostRegisterReadOnly);
        require(!(flags & cudaHostRegisterIoMemory), cudaErrorNotSupported);
        require_safe_beside_captures();
        Allocation allocation;
        allocation.device = &current_device();
        allocation.kind = Memory::registered;
        allocation.is_ordinary = true;
        allocation.start = static_cast<char*>(pointer);
        allocation.bytes = bytes;
        allocation.flags = flags;
        const auto next = allocations().by_start.upper_bound(allocation.start);
        const bool reaches_next =
            next != allocations().by_start.end() && next->first < allocation.start + bytes;
        require(!find_allocation(pointer) && !reaches_next, cudaErrorHostMemoryAlreadyRegistered);
        add_allocation(allocation);
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return call(__func__, [&] {
        free_for_program(pointer, {Memory::registered}, cudaErrorHostMemoryNotRegistered);
    });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
    return call(__func__, [&] {
        require(on_device && flags == 0);
        host_allocation(on_host);
        *on_device = give_out_address(current_device(), on_host);
    });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
    return call(__func__,
                [&] { output(flags) = host_allocation(pointer).flags | cudaHostAllocMapped; });
}
