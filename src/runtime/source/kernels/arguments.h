// Passes one launch's arguments as its kernel's plan says.
#pragma once

#include "kernels/forms.h"
#include "memory/sharing.h"

namespace cu2cl {

class Arguments {
public:
    // Finds the memory that the launch uses, and changes nothing in its stream.
    Arguments(Module& module, Kernel& kernel, Stream& stream, const void* const* values);

    // Chooses the build that suits the launch, and returns it ready to be enqueued. A launch that
    // takes up parked blocks finds its buffers as the last one left them.
    cl::Kernel set(const Shape& shape, const Range& range, bool is_continued);

    HostMemoryUse host_memory;
    // The launch uses the build that takes its pointers as integers.
    bool is_by_address = false;
    // The driver is told of all the device's memory.
    bool declares_all = false;
    // The hidden buffers that `set` has lent it.
    std::vector<Report> reports;
    // Of resumable threads.
    char* state = nullptr;

private:
    const void* given_address(const Parameter& parameter) const;
    const void* lent_buffer(const Parameter& parameter, const Shape& shape, const Range& range,
                            bool is_continued);
    Variant& variant_for(const Shape& shape, const Range& range) const;
    KernelObject& object_for(Variant& variant, const std::string& forms) const;

    Module& module;
    LoadedModule& loaded;
    Kernel& kernel;
    Stream& stream;
    const void* const* values;
    // By parameter.
    std::vector<const void*> pointers;
    size_t launch_buffers_taken = 0;
};

}  // namespace cu2cl
