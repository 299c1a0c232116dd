// Passes one launch's arguments by the kernel contract.
#pragma once

#include "bare_launches.h"

namespace cu2cl {

class Arguments {
public:
    Arguments(Module& module, LoadedModule& loaded, Kernel& kernel, Stream& stream)
        : host_memory(stream),
          uses(stream.device),
          module(module),
          loaded(loaded),
          kernel(kernel),
          stream(stream) {}

    // Chooses the build that suits the launch, and returns it ready to be enqueued.
    cl::Kernel set(const void* const* values, dim3 grid, dim3 block, size_t shared_bytes);

    HostMemoryUse host_memory;
    MemoryUses uses;
    // Where the kernel reports a failed assertion, if it can fail one.
    FailureReport* report = nullptr;

private:
    const void* address_for(const Parameter& parameter, const void* const* values);

    Module& module;
    LoadedModule& loaded;
    Kernel& kernel;
    Stream& stream;
};

}  // namespace cu2cl
