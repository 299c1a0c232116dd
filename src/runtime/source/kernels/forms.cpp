// A kernel's usual form has a work-item for each thread. In its resumable form a work-group of any
// size runs one block after another, with their state in a buffer: `support/resumable.cl` says how.
#include "kernels/forms.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "kernels/driver_needs.h"
#include "kernels/sub_groups.h"
#include "memory/memory.h"

namespace cu2cl {
namespace {

constexpr size_t warp_size = 32;
constexpr size_t header_bytes = 128;
// Enough to keep a compute unit busy.
constexpr size_t groups_per_unit = 16;
// As many as a large GPU holds. Programs whose blocks wait for each other often count on one.
constexpr size_t resident_threads = 1 << 18;
// A multiprocessor of NVIDIA's has four parts, each with its own warps and registers.
constexpr size_t unit_parts = 4, register_granule = 8, most_registers = 255;
// These leave each thread 64 registers.
constexpr size_t most_waiting_warps = 32;

size_t divide_up(size_t count, size_t size) { return (count + size - 1) / size; }

size_t index_of(const Kernel& kernel) { return &kernel - kernel.module->kernels.data(); }

// Null if there is none that translated.
const KernelDescription* resumable_description(const Kernel& kernel) {
    if (kernel.description->is_resumable) return kernel.description;
    if (!kernel.module->resumable) return nullptr;
    const auto& other = kernel.module->resumable->translation->kernels[index_of(kernel)];
    return other.problem.empty() ? &other : nullptr;
}

bool has_shape(dim3 block, KernelDescription::BlockShape shape) {
    if (shape == KernelDescription::any || block.x % warp_size == 0) return true;
    return shape == KernelDescription::one_row_or_whole_warps && block.y * block.z == 1;
}

// ROCm refuses 2^32 work-items on an axis, and other GPUs' drivers count them in 32 bits too.
bool is_countable(const Device& device, const Shape& shape) {
    return !device.is_gpu() || device.is_nvidia ||
           uint64_t(shape.grid.x) * shape.block.x <= UINT32_MAX;
}

bool suits(Kernel& kernel, const Shape& shape) {
    const KernelDescription& description = *kernel.description;
    const dim3 block = shape.block;
    return shape.threads() <= kernel.max_group && block.x <= kernel.max_items[0] &&
           block.y <= kernel.max_items[1] && block.z <= kernel.max_items[2] &&
           (!description.max_block || shape.threads() <= description.max_block) &&
           has_shape(block, description.block_shape) &&
           is_countable(*kernel.module->device, shape) &&
           fits_local_memory(description, *kernel.module->device, shape.shared_bytes) &&
           (!kernel.is_on_sub_groups || has_whole_sub_groups(kernel, block));
}

// Whether each pointer that needs it is known to lead to an allocation of its own, and to no
// variable.
bool are_distinct(const KernelDescription& kernel, const void* const* arguments) {
    std::set<const Allocation*> seen;
    for (const Parameter& parameter : kernel.parameters) {
        if (!parameter.needs_own_buffer || parameter.kind == Parameter::variable) continue;
        if (parameter.kind != Parameter::pointer) return false;
        const void* pointer;
        std::memcpy(&pointer,
                    static_cast<const char*>(arguments[parameter.index]) + parameter.offset,
                    sizeof pointer);
        if (!pointer) continue;
        const Allocation* const allocation = find_allocation(pointer);
        if (!allocation || allocation->kind == Memory::internal ||
            allocation->kind == Memory::managed_variable || !seen.insert(allocation).second)
            return false;
    }
    return true;
}

Kernel& suitable_form(Kernel& kernel, const Shape& shape, const void* const* arguments) {
    const KernelDescription& usual = *kernel.description;
    if (usual.is_resumable || (suits(kernel, shape) && are_distinct(usual, arguments)))
        return kernel;
    LoadedModule* const resumable = kernel.module->resumable.get();
    if (!resumable) {
        fail(cudaErrorLaunchOutOfResources, "the block does not suit the device's work-groups");
    }
    prepare_environment(*resumable->device, *resumable->translation);
    return load_kernel(*resumable, index_of(kernel));
}

// Only NVIDIA's hardware runs such a kernel in its usual form.
bool spins_on_hardware(const Kernel& kernel) {
    const KernelDescription& description = *kernel.description;
    return kernel.module->device->is_nvidia && !description.is_resumable &&
           (description.needs_resident_grid || may_poll(description));
}

// OpenCL does not tell how many registers a kernel takes, so it is built to take no more than fit.
unsigned registers_for(const Kernel& kernel, const Shape& shape) {
    if (!spins_on_hardware(kernel)) return 0;
    const cudaDeviceProp& device = kernel.module->device->properties;
    const size_t blocks = divide_up(shape.blocks(), device.multiProcessorCount);
    if (blocks == 1 || blocks > resident_blocks(kernel, shape.threads(), shape.shared_bytes))
        return 0;
    const size_t warps = divide_up(blocks * divide_up(shape.threads(), warp_size), unit_parts);
    const size_t registers = device.regsPerMultiprocessor / unit_parts / (warps * warp_size);
    return registers > most_registers ? 0 : registers / register_granule * register_granule;
}

}  // namespace

bool may_poll(const KernelDescription& kernel) {
    const auto is_polled = [](const Parameter& parameter) { return parameter.may_poll; };
    return kernel.may_poll_loaded ||
           std::any_of(kernel.parameters.begin(), kernel.parameters.end(), is_polled);
}

bool fits_local_memory(const KernelDescription& kernel, const Device& device,
                       size_t dynamic_bytes) {
    // A block that may be parked has its shared memory in the state.
    return kernel.local_bytes + (kernel.may_park ? 0 : dynamic_bytes) <=
           device.properties.sharedMemPerBlockOptin;
}

void set_launch_limits(Kernel& kernel) {
    kernel.is_on_sub_groups = is_built_for_sub_groups(*kernel.module);
    const cudaDeviceProp& device = kernel.module->device->properties;
    const KernelDescription* const resumable = resumable_description(kernel);
    const KernelDescription& best = resumable ? *resumable : *kernel.description;
    // Warp scratch does not count against CUDA's 48 KiB.
    kernel.max_dynamic_shared =
        device.sharedMemPerBlock - std::min(device.sharedMemPerBlock, best.shared_bytes);
    kernel.max_block =
        std::min({size_t(device.maxThreadsPerBlock), resumable ? SIZE_MAX : kernel.max_group,
                  best.max_block ? best.max_block : SIZE_MAX});
}

Kernel& form_for(Kernel& kernel, const Shape& shape, const void* const* arguments) {
    Kernel& form = suitable_form(kernel, shape, arguments);
    const Device& device = *form.module->device;
    if (fits_local_memory(*form.description, device, shape.shared_bytes)) return form;
    fail_aloud(cudaErrorLaunchOutOfResources,
               "kernel " + form.description->source_name + " needs " +
                   std::to_string(form.description->local_bytes + shape.shared_bytes) +
                   " bytes of shared memory, and " + device.name + " has " +
                   std::to_string(device.properties.sharedMemPerBlockOptin) +
                   "; use smaller tiles, or choose another device with CU2CL_DEVICE");
}

Range range_of(const Kernel& form, const Shape& shape) {
    const KernelDescription& kernel = *form.description;
    if (!kernel.is_resumable) return {shape.grid, shape.block, 0, registers_for(form, shape)};

    const Device& device = *form.module->device;
    const uint64_t blocks = shape.blocks();
    const size_t threads = shape.threads(), units = device.properties.multiProcessorCount;
    if (blocks > 1u << 31)
        fail_aloud(cudaErrorNotSupported, "resumable threads cannot run more than 2^31 blocks");
    const size_t parked_bytes = kernel.may_park ? divide_up(shape.shared_bytes, 128) * 128 : 0;
    const size_t slot_bytes = kernel.block_bytes + parked_bytes +
                              divide_up(threads, warp_size) * warp_size * kernel.thread_bytes;
    const size_t room = (device.max_allocation - header_bytes) / std::max<size_t>(slot_bytes, 1);
    size_t least = 1, wanted = groups_per_unit * units;
    if (kernel.may_park) {
        least = std::max(least, resident_blocks(form, threads, shape.shared_bytes) * units);
        wanted = std::max(wanted, resident_threads / threads);
    }
    if (kernel.needs_all_blocks) least = blocks;
    const size_t groups = std::min<size_t>(blocks, std::max(least, std::min(wanted, room)));
    if (groups > room)
        fail(cudaErrorLaunchOutOfResources, "the threads' state does not fit in one allocation");
    const size_t group = std::min({threads, form.max_group, form.max_items[0]});
    return {dim3(groups), dim3(group), header_bytes + groups * slot_bytes};
}

size_t resident_blocks(const Kernel& kernel, size_t threads, size_t shared_bytes) {
    if (threads > kernel.max_block || shared_bytes > kernel.max_dynamic_shared) return 0;
    const cudaDeviceProp& device = kernel.module->device->properties;
    size_t warps = device.maxThreadsPerMultiProcessor / warp_size;
    if (spins_on_hardware(kernel)) warps = std::min(warps, most_waiting_warps);
    // One runs in any case, though perhaps without its warp scratch.
    const size_t fixed =
        std::max(kernel.description->local_bytes, kernel.description->shared_bytes);
    const size_t bytes = std::max<size_t>(fixed + shared_bytes, 1);
    return std::min({size_t(device.maxBlocksPerMultiProcessor),
                     warps / divide_up(threads, warp_size),
                     std::max<size_t>(device.sharedMemPerMultiprocessor / bytes, 1)});
}

}  // namespace cu2cl
