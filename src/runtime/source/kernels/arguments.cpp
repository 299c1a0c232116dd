// CUDA passes any pointer. OpenCL takes one only if it lies in an allocation, and null only as a
// buffer; a launch with any other, such as `data - 1`, uses a build that takes integers.
// Kernels for arenas always take integers.
#include "kernels/arguments.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "kernels/printing.h"

namespace cu2cl {
namespace {

// Nothing, if the device cannot be given the address as a pointer.
std::optional<Form> form_of(const void* address, const Device& device) {
    if (!address) return as_bytes;
    const Allocation* const allocation = find_allocation(address);
    if (!allocation || !is_addressable(*allocation, device)) return {};
    if (!device.has_svm) return as_bytes;
    const bool is_unknown_to_driver = allocation->is_ordinary || allocation->device != &device;
    if (is_unknown_to_driver && !device.has_system_svm) return {};
    // The largest allocation has no spare byte.
    if (!allocation->bytes_from(address) && allocation->bytes >= device.max_allocation) return {};
    return allocation->is_intels() ? host_pointer : shared_pointer;
}

// Skips an argument that the driver already has. `key` is the value, or what stands for it.
template <class Set>
void set_if_changed(KernelObject& object, uint32_t index, const void* key, size_t bytes, Set set) {
    std::string& current = object.arguments[index];
    if (current.size() == bytes && std::memcmp(current.data(), key, bytes) == 0) return;
    cl::check(set(), "passing an argument");
    current.assign(static_cast<const char*>(key), bytes);
}

// The stream's buffer of this number.
char* launch_buffer(Stream& stream, size_t number, size_t bytes) {
    if (stream.launch_buffers.size() <= number) stream.launch_buffers.resize(number + 1);
    char*& buffer = stream.launch_buffers[number];
    if (buffer && find_allocation(buffer)->bytes < bytes)
        retire(*find_allocation(std::exchange(buffer, nullptr)), &stream);
    if (!buffer) buffer = allocate(stream.device, bytes, Memory::internal).start;
    return buffer;
}

// The same, which its queue fills with `start` and then zeros.
char* renew_launch_buffer(Stream& stream, size_t number, size_t bytes, std::string start) {
    // A fill takes its bytes at once, and is of whole patterns.
    constexpr size_t pattern_bytes = 32;
    const auto whole = [](size_t size) {
        return (size + pattern_bytes - 1) / pattern_bytes * pattern_bytes;
    };
    bytes = whole(bytes);
    start.resize(whole(start.size()));
    char* const buffer = launch_buffer(stream, number, bytes);
    const auto fill = [&](size_t offset, const void* pattern, size_t size, size_t length) {
        note_command(stream,
                     stream.device.memory->fill(stream.queue, buffer + offset, pattern, size,
                                                length, nullptr),
                     "preparing a launch's buffer", nullptr);
    };
    for (size_t offset = 0; offset < start.size(); offset += pattern_bytes)
        fill(offset, &start[offset], pattern_bytes, pattern_bytes);
    const uint32_t zero = 0;
    if (bytes > start.size()) fill(start.size(), &zero, sizeof zero, bytes - start.size());
    return buffer;
}

}  // namespace

Arguments::Arguments(Module& module, Kernel& kernel, Stream& stream, const void* const* values)
    : host_memory(stream),
      module(module),
      loaded(*kernel.module),
      kernel(kernel),
      stream(stream),
      values(values) {
    const KernelDescription& description = *kernel.description;
    Access anywhere{description.writes_loaded,
                    description.may_poll_loaded || description.may_signal_loaded};
    bool has_stray_pointer = false;
    for (const Parameter& parameter : description.parameters) {
        const void* const pointer = given_address(parameter);
        const Access access{parameter.is_written, parameter.may_poll || parameter.may_signal};
        host_memory.add(pointer, access);
        pointers.push_back(address_on(stream.device, pointer));
        if (form_of(pointers.back(), stream.device)) continue;
        is_by_address = stream.device.has_svm;
        if (find_allocation(pointers.back())) continue;
        has_stray_pointer = true;
        anywhere = {anywhere.is_written || access.is_written,
                    anywhere.is_watched || access.is_watched};
    }
    declares_all = is_by_address || description.loads_pointers;
    if (has_stray_pointer || description.loads_pointers) host_memory.add_everything(anywhere);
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

const void* Arguments::lent_buffer(const Parameter& parameter, const Shape& shape,
                                   const Range& range, bool is_continued) {
    const auto renewed_buffer = [&](size_t bytes, std::string_view start) {
        const size_t number = launch_buffers_taken++;
        return is_continued ? stream.launch_buffers[number]
                            : renew_launch_buffer(stream, number, bytes, std::string(start));
    };
    if (parameter.is_in_buffer) {
        char* const buffer = launch_buffer(stream, launch_buffers_taken++, parameter.bytes);
        enqueue_write(stream, buffer,
                      {static_cast<const char*>(values[parameter.index]), parameter.bytes});
        return buffer;
    }
    if (parameter.kind == Parameter::state) {
        const dim3 grid = shape.grid, block = shape.block;
        const StateHeader header{{grid.x, grid.y, grid.z},
                                 {block.x, block.y, block.z},
                                 uint32_t(shape.shared_bytes),
                                 false};
        return state = renewed_buffer(range.state_bytes,
                                      {reinterpret_cast<const char*>(&header), sizeof header});
    }
    if (parameter.kind != Parameter::variable) return nullptr;
    const VariableDescription& variable = loaded.translation->variables[parameter.index];
    switch (variable.lifetime) {
    case VariableDescription::module:
        break;
    case VariableDescription::until_failure:
        return reports.emplace_back(stream.reports.lend(stream.device, variable)).address;
    case VariableDescription::launch: {
        const bool is_zeros = variable.kind == VariableDescription::grid && !shape.is_cooperative;
        return renewed_buffer(variable.bytes, is_zeros ? "" : variable.initial_bytes);
    }
    case VariableDescription::stream:
        return take_print_slot(stream);
    }
    return nullptr;
}

KernelObject& Arguments::object_for(Variant& variant, const std::string& forms) const {
    KernelObject& object = object_of(variant, *kernel.description, forms);
    const DeviceMemory& memory = *stream.device.memory;
    const uint64_t listed = memory.generation(declares_all);
    if (object.declared_generation != listed) {
        // ROCm reads the list's length from the kernel object only when it submits a launch, so an
        // object that may have been launched keeps its list.
        if (object.declared_generation) {
            const cl::Kernel old = object.handle;
            object = create_object(variant.program, *kernel.description);
            cl::ReleaseKernel(old);
        }
        memory.declare(object.handle, kernel.description->parameters.size());
        object.declared_generation = listed;
    }
    if (object.allocations_generation != allocations().generation) {
        // An address may now belong to another allocation.
        for (std::string& argument : object.arguments) argument.clear();
        object.allocations_generation = allocations().generation;
    }
    return object;
}

Variant& Arguments::variant_for(const Shape& shape, const Range& range) const {
    // Parked blocks keep addresses in their program, so they must be taken up by the same build.
    std::string options = stream.device.memory->options_for_growth(kernel.description->may_park);
    if (range.registers) options += " -cl-nv-maxrregcount=" + std::to_string(range.registers);
    // That limit is for the assembler, which may not see the options of a cached binary.
    const Caching caching = range.registers ? Caching::none : Caching::on_disk;
    if (!options.empty()) return variant_with(kernel, options, caching, is_by_address);
    if (is_by_address) return address_variant(loaded, kernel);
    return choose_variant(module, loaded, kernel, shape.grid, shape.block);
}

cl::Kernel Arguments::set(const Shape& shape, const Range& range, bool is_continued) {
    const std::vector<Parameter>& parameters = kernel.description->parameters;
    const size_t shared_bytes = shape.shared_bytes;
    std::string forms(parameters.size(), as_bytes);
    for (size_t index = 0; index < parameters.size(); index++) {
        if (const void* buffer = lent_buffer(parameters[index], shape, range, is_continued))
            pointers[index] = buffer;
        const bool is_integer = is_by_address && parameters[index].kind == Parameter::pointer;
        if (stream.device.has_svm && !is_integer)
            forms[index] = form_of(pointers[index], stream.device).value();
    }
    // The memory may have grown for those buffers.
    KernelObject& object = object_for(variant_for(shape, range), forms);

    for (uint32_t index = 0; index < parameters.size(); index++) {
        if (parameters[index].kind == Parameter::dynamic_shared) {
            // OpenCL refuses an empty `__local` argument.
            set_if_changed(object, index, &shared_bytes, sizeof shared_bytes, [&] {
                return cl::SetKernelArg(object.handle, index, std::max<size_t>(shared_bytes, 4),
                                        nullptr);
            });
            continue;
        }
        const bool is_value =
            parameters[index].kind == Parameter::value && !parameters[index].is_in_buffer;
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
