// Passes one launch's arguments as its kernel's plan says.
#pragma once

#include "kernels/modules.h"
#include "memory/sharing.h"

namespace cu2cl {

class Arguments {
public:
    // Finds the memory that the launch uses, and changes nothing in its stream.
    Arguments(Module& module, LoadedModule& loaded, Kernel& kernel, Stream& stream,
              const void* const* values);

    // Chooses the build that suits the launch, and returns it ready to be enqueued.
    cl::Kernel set(dim3 grid, dim3 block, size_t shared_bytes);

    HostMemoryUse host_memory;
    // The launch uses the build that takes its pointers as integers.
    bool is_by_address = false;
    // The driver is told of all the device's memory.
    bool declares_all = false;
    // The hidden buffers that `set` has lent it.
    std::vector<Report> reports;

private:
    const void* given_address(const Parameter& parameter) const;
    const void* lent_buffer(const Parameter& parameter);
    KernelObject& object_for(Variant& variant, const std::string& forms) const;

    Module& module;
    LoadedModule& loaded;
    Kernel& kernel;
    Stream& stream;
    const void* const* values;
    // By parameter.
    std::vector<const void*> pointers;
};

}  // namespace cu2cl
