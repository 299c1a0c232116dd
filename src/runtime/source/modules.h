// A module is one CUDA file's device code: its OpenCL C for each target, with the kernels and
// variables that the manifest describes. `src/host/table.rs` writes what is read here.
#pragma once

#include <string_view>

#include "memory.h"

struct __cu2cl_module;

namespace cu2cl {

struct Parameter {
    enum Kind { value, pointer, dynamic_shared, variable } kind;
    size_t bytes;
    // Of the variable, or of the parameter that holds the pointer at `offset`.
    size_t index;
    size_t offset;
    bool is_written;
};

struct KernelDescription {
    std::string source_name;
    // Why this target lacks the kernel, if it does.
    std::string problem;
    std::string name;
    size_t local_bytes, max_block;
    bool loads_pointers, needs_pocl_cbs, prints;
    std::vector<std::string> extensions;
    std::vector<Parameter> parameters;
};

struct VariableDescription {
    std::string source_name;
    // One that no kernel takes as a parameter has only its shadow's size and value.
    enum Kind { host_only, device, managed, assertions } kind;
    size_t bytes;
    std::string_view initial_bytes;
    struct Address {
        size_t offset, variable;
        int64_t addend;
    };
    std::vector<Address> addresses;
};

struct Translation {
    std::string_view source;
    std::string options, exact_division_option;
    std::vector<KernelDescription> kernels;
    std::vector<VariableDescription> variables;
};

struct Kernel {
    const KernelDescription* description = nullptr;
    cl::Kernel handle = nullptr;
    size_t max_block = 0, max_dynamic_shared = 0;
    bool reports_failures = false;
    // The arguments that the driver has now, which need not be set again.
    std::vector<std::string> arguments;
    uint64_t allocations_generation = 0;
};

// A module on one device. Its program, kernels and variables are made when first needed.
struct LoadedModule {
    Device* device;
    const Translation* translation;
    cl::Program program = nullptr;
    std::vector<Kernel> kernels;
    std::vector<char*> variables;
};

struct Shadow {
    const void* address = nullptr;
    size_t bytes = 0;
    // A managed variable's one allocation.
    char* managed = nullptr;
};

struct Module {
    // The portable one, and then NVIDIA's if it differs.
    std::vector<Translation> translations;
    std::map<size_t, Shadow> shadows;
    std::map<const Device*, LoadedModule> loaded;
};

// A kernel or a variable, by its index in its module.
struct Symbol {
    Module* module;
    size_t index;
};

// The kernel or variable that has this number in a file.
Symbol numbered(__cu2cl_module* table, size_t number, bool is_kernel);
LoadedModule& load(Module& module, Device& device);
Symbol find_kernel(const void* stub);
// By the address of its shadow, or by its name.
Symbol find_variable(const void* symbol);

// Takes copies of the arguments.
Command launch_command(const cudaKernelNodeParams& launch);

Kernel& load_kernel(LoadedModule& module, size_t index);
char* variable_address(Module& module, Device& device, size_t index);
void forget_variables(Device& device);

}  // namespace cu2cl
