// CUDA passes any pointer. OpenCL takes one only if it lies in an allocation, and null only as a
// buffer; a launch with any other, such as `data - 1`, uses a build that takes integers.
#include "kernels/arguments.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "memory/blocks.h"
#include "kernels/printing.h"

namespace cu2cl {
namespace {

// Nothing, if the device cannot be given the address as a pointer.
std::optional<Form> form_of(const void* address, const Device& device) {
    if (!address) return as_bytes;
    const Allocation* const allocation = find_allocation(address);
    if (!allocation || !is_addressable(*allocation, device)) return {};
    return allocation->kind == Memory::pinned && device.intel.HostMemAlloc ? host_pointer
                                                                           : shared_pointer;
}

// Skips an argument that the driver already has. `key` is the value, or what stands for it.
template <class Set>
void set_if_changed(KernelObject& object, uint32_t index, const void* key, size_t bytes, Set set) {
    std::string& current = object.arguments[index];
    if (current.size() == bytes && std::memcmp(current.data(), key, bytes) == 0) return;
    cl::check(set(), "passing an argument");
    current.assign(static_cast<const char*>(key), bytes);
}

// The driver keeps resident only the allocations that it is told of.
void declare_allocations(cl::Kernel kernel, const Device& device) {
    const char* const doing = "declaring the allocations that a kernel may use";
    if (device.intel.HostMemAlloc) {
        const uint32_t yes = true;
        cl::check(cl::SetKernelExecInfo(kernel, cl::kernel_indirect_host_access, sizeof yes, &yes),
                  doing);
    }
    const std::vector<void*>& starts = driver_allocations(device).starts;
    if (starts.empty()) return;
    cl::check(cl::SetKernelExecInfo(kernel, cl::kernel_svm_pointers, starts.size() * sizeof(void*),
                                    starts.data()),
              doing);
}

}  // namespace

Arguments::Arguments(Module& module, LoadedModule& loaded, Kernel& kernel, Stream& stream,
                     const void* const* values)
    : host_memory(stream),
      module(module),
      loaded(loaded),
      kernel(kernel),
      stream(stream),
      values(values) {
    const KernelDescription& description = *kernel.description;
    Access anywhere{description.writes_loaded,
                    description.may_poll_loaded || description.may_signal_loaded};
    for (const Parameter& parameter : description.parameters) {
        const void* const pointer = given_address(parameter);
        const Access access{parameter.is_written, parameter.may_poll || parameter.may_signal};
        host_memory.add(pointer, access);
        pointers.push_back(address_on(stream.device, pointer));
        if (form_of(pointers.back(), stream.device)) continue;
        is_by_address = true;
        anywhere = {anywhere.is_written || access.is_written,
                    anywhere.is_watched || access.is_watched};
    }
    declares_all = is_by_address || description.loads_pointers;
    if (declares_all) host_memory.add_everything(anywhere);
}

const void* Arguments::given_address(const Parameter& parameter) const {
    const void* pointer = nullptr;
    if (parameter.kind == Parameter::pointer) {
        std::memcpy(&pointer, static_cast<const char*>(values[parameter.index]) + parameter.offset,
                    sizeof pointer);
    } else if (parameter.kind == Parameter::variable &&
               loaded.translation->variables[parameter.index].lifetime ==
                   VariableDescription::module) {
        pointer = variable_address(module, stream.device, parameter.index);
    }
    return pointer;
}

const void* Arguments::lent_buffer(const Parameter& parameter) {
    if (parameter.kind != Parameter::variable) return nullptr;
    const VariableDescription& variable = loaded.translation->variables[parameter.index];
    switch (variable.lifetime) {
    case VariableDescription::module:
        break;
    case VariableDescription::until_failure:
        return reports.emplace_back(stream.reports.lend(stream.device, variable)).address;
    case VariableDescription::stream:
        return take_print_slot(stream);
    }
    return nullptr;
}

KernelObject& Arguments::object_for(Variant& variant, const std::string& forms) const {
    KernelObject& object = object_of(variant, *kernel.description, forms);
    const uint64_t listed = declares_all ? driver_allocations(stream.device).generation : 0;
    if (object.declared_generation != listed) {
        // ROCm reads the list's length from the kernel object only when it submits a launch, so an
        // object that may have been launched keeps its list.
        if (object.declared_generation) {
            const cl::Kernel old = object.handle;
            object = create_object(variant.program, *kernel.description);
            cl::ReleaseKernel(old);
        }
        declare_allocations(object.handle, stream.device);
        object.declared_generation = listed;
    }
    if (object.allocations_generation != allocations().generation) {
        // An address may now belong to another allocation.
        for (std::string& argument : object.arguments) argument.clear();
        object.allocations_generation = allocations().generation;
    }
    return object;
}

cl::Kernel Arguments::set(dim3 grid, dim3 block, size_t shared_bytes) {
    const std::vector<Parameter>& parameters = kernel.description->parameters;
    Variant& variant = is_by_address ? address_variant(loaded, kernel)
                                     : choose_variant(module, loaded, kernel, grid, block);
    std::string forms(parameters.size(), as_bytes);
    for (size_t index = 0; index < parameters.size(); index++) {
        if (const void* buffer = lent_buffer(parameters[index])) pointers[index] = buffer;
        if (!is_by_address || parameters[index].kind != Parameter::pointer)
            forms[index] = form_of(pointers[index], stream.device).value();
    }
    KernelObject& object = object_for(variant, forms);

    for (uint32_t index = 0; index < parameters.size(); index++) {
        if (parameters[index].kind == Parameter::dynamic_shared) {
            // OpenCL refuses an empty `__local` argument.
            set_if_changed(object, index, &shared_bytes, sizeof shared_bytes, [&] {
                return cl::SetKernelArg(object.handle, index, std::max<size_t>(shared_bytes, 4),
                                        nullptr);
            });
            continue;
        }
        const bool is_value = parameters[index].kind == Parameter::value;
        const void* const value = is_value ? values[index] : &pointers[index];
        const size_t bytes = is_value ? parameters[index].bytes : sizeof(void*);
        set_if_changed(object, index, value, bytes, [&] {
            if (forms[index] == shared_pointer)
                return cl::SetKernelArgSVMPointer(object.handle, index, pointers[index]);
            if (forms[index] == host_pointer)
                return stream.device.intel.SetKernelArgMemPointer(object.handle, index,
                                                                  pointers[index]);
            return cl::SetKernelArg(object.handle, index, bytes, value);
        });
    }
    return object.handle;
}

}  // namespace cu2cl
