// Device memory on a driver that has shared virtual memory, and so takes addresses as they are.
#include "memory/slabs.h"

namespace cu2cl {
namespace {

class SharedVirtualMemory : public DeviceMemory {
public:
    explicit SharedVirtualMemory(Device& device) : device(device), slabs(device) {}

    Block allocate(size_t bytes, size_t alignment, BlockKind kind) override {
        // The spare bytes also keep a pointer one past the end inside the block.
        void* handle = slabs.allocate(bytes + alignment, kind);
        // Drivers align a large allocation well by themselves.
        const bool is_exact = !handle && bytes + alignment > device.max_allocation;
        if (is_exact) handle = slabs.allocate(bytes, kind);
        const size_t padding = -reinterpret_cast<uintptr_t>(handle) & (alignment - 1);
        if (!is_exact || !padding) return {handle, static_cast<char*>(handle) + padding};
        slabs.deallocate(handle);
        return {};
    }

    void deallocate(void* handle) override { slabs.deallocate(handle); }
    void trim() override { slabs.trim(); }
    void free_spare() override { slabs.free_spare(); }

    cl::Queue create_queue() override { return cl::create_queue(device.context, device.id); }

    cl::Status copy(cl::Queue queue, bool waits, void* to, const void* from, size_t bytes,
                    cl::Event* event) override {
        return cl::EnqueueSVMMemcpy(queue, waits, to, from, bytes, 0, nullptr, event);
    }

    cl::Status fill(cl::Queue queue, void* to, const void* pattern, size_t pattern_bytes,
                    size_t bytes, cl::Event* event) override {
        return cl::EnqueueSVMMemFill(queue, to, pattern, pattern_bytes, bytes, 0, nullptr, event);
    }

    cl::Status write(void* to, const void* from, size_t bytes) override {
        return copy(device.service, true, to, from, bytes, nullptr);
    }

    cl::Status read(void* to, const void* from, size_t bytes) override {
        return copy(device.service, true, to, from, bytes, nullptr);
    }

    cl::Status map(cl::Queue queue, void* handle, size_t bytes, cl::Event* event) override {
        return cl::EnqueueSVMMap(queue, false, cl::map_read_write, handle, bytes, 0, nullptr,
                                 event);
    }

    cl::Status unmap(cl::Queue queue, void* handle, cl::Event* event) override {
        return cl::EnqueueSVMUnmap(queue, handle, 0, nullptr, event);
    }

    std::string build_options() const override { return ""; }

    // Intel's kernels otherwise reach memory by offsets of 32 bits.
    std::string options_for_growth(bool is_final) const override {
        const bool is_needed = is_final ? device.lifts_max_allocation : slabs.has_passed_limit;
        return is_needed ? " -cl-intel-greater-than-4GB-buffer-required" : "";
    }

    uint64_t generation(bool may_reach_all) const override {
        return may_reach_all ? slabs.generation : 0;
    }

    // The driver keeps resident only the allocations that it is told of.
    void declare(cl::Kernel kernel, uint32_t) const override {
        const auto tell = [&](uint32_t key, size_t bytes, const void* value) {
            cl::check(cl::SetKernelExecInfo(kernel, key, bytes, value),
                      "declaring the allocations that a kernel may use");
        };
        const uint32_t yes = true;
        if (device.intel.HostMemAlloc) tell(cl::kernel_indirect_host_access, sizeof yes, &yes);
        const std::vector<void*> starts = slabs.starts();
        if (!starts.empty())
            tell(cl::kernel_svm_pointers, starts.size() * sizeof(void*), starts.data());
    }

private:
    Device& device;
    Slabs slabs;
};

}  // namespace

std::unique_ptr<DeviceMemory> shared_virtual_memory(Device& device) {
    return std::make_unique<SharedVirtualMemory>(device);
}

}  // namespace cu2cl
