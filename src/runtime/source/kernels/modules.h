// A module is one CUDA file's device code: its OpenCL C for each target, with the kernels and
// variables that the manifest describes.
#pragma once

#include <array>
#include <set>
#include <string_view>

#include "memory/memory.h"
#include "kernels/table.h"

struct __cu2cl_module;

namespace cu2cl {

// How an argument is passed.
enum Form : char { as_bytes, shared_pointer, host_pointer };

// The driver's kernel, with the arguments that it has now, which need not be set again.
struct KernelObject {
    cl::Kernel handle = nullptr;
    std::vector<std::string> arguments;
    // Of `allocations()` when they were set, and of the list of memory that it was given.
    uint64_t allocations_generation = 0, declared_generation = 0;
};

// One build of a kernel.
struct Variant {
    cl::Program program = nullptr;
    // By the form of each pointer argument, which NVIDIA's driver does not let change.
    std::map<std::string, KernelObject> objects;
    // What a specialised one was built for. With a version of zero it reads its constants.
    dim3 block;
    uint64_t constants_version = 0, texture_settings = 0;
};

struct LoadedModule;

struct Kernel {
    LoadedModule* module = nullptr;
    const KernelDescription* description = nullptr;
    // What CUDA allows a launch, and the largest work-group of this form, in all and on each axis.
    size_t max_block = 0, max_dynamic_shared = 0, max_group = 0;
    std::array<size_t, 3> max_items{};
    bool is_on_sub_groups = false;
    // How many reports a launch is lent, and whether a step after it prints.
    size_t reports = 0;
    bool prints = false;
    Variant generic, by_address;
    std::vector<Variant> specialised;
    // By their further build options, and whether they take addresses.
    std::map<std::pair<std::string, bool>, Variant> with_options;
    uint64_t constants_version = 0;
    size_t launches_until_settled = 0;
    // What PoCL has compiled it for.
    std::set<std::array<unsigned, 5>> shapes;
};

// A module on one device. Its program, kernels and variables are made when first needed.
struct LoadedModule {
    Device* device;
    const Translation* translation;
    cl::Program program = nullptr;
    std::vector<Kernel> kernels;
    std::vector<char*> variables;
    // The same with all threads resumable, if there is such a translation. It has no variables.
    std::unique_ptr<LoadedModule> resumable{};
    // The driver has refused its source, and is not asked again.
    mutable bool is_refused = false;
};

struct Shadow {
    const void* address = nullptr;
    size_t bytes = 0;
    // A managed variable's one allocation.
    char* managed = nullptr;
};

struct Module {
    // For each architecture the portable one, NVIDIA's if it differs, and the one for arenas.
    std::vector<Translation> translations;
    // What their views point into.
    std::unique_ptr<std::string> texts;
    std::map<size_t, Shadow> shadows;
    std::map<const Device*, LoadedModule> loaded;
    // Its library is gone, though launches may still be under way.
    bool is_unloaded = false;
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

const std::deque<Module>& all_modules();
size_t count_unloaded_modules();
// Frees what unloaded libraries' modules had on the devices, if no work can be using it.
void release_unloaded_modules();

// The compute capability that the program is told, as a value of `__CUDA_ARCH__`.
unsigned reported_architecture(const Device& device);
const Translation& choose_translation(const Module& module, const Device& device);
// Null if it has none.
const Translation* resumable_form(const Module& module, const Translation& translation);

Kernel& load_kernel(LoadedModule& module, size_t index);
Variant& generic_variant(LoadedModule& module, Kernel& kernel);
// Takes its pointers as integers, for those that lie outside all allocations.
Variant& address_variant(const LoadedModule& module, Kernel& kernel);
Variant& choose_variant(Module& module, LoadedModule& loaded, Kernel& kernel, dim3 grid,
                        dim3 block);

// What `CU2CL_SPECIALISE` says.
enum class SpecialisationMode { automatic, always, never };
SpecialisationMode specialisation_mode();

enum class Caching { none, on_disk };
Variant& variant_with(Kernel& kernel, const std::string& options, Caching caching,
                      bool is_by_address);
// Null if the driver refuses the source; the log then says why.
cl::Program build(const Device& device, const Translation& translation, std::string_view source,
                  Caching caching, std::string& log, const std::string& more_options = "");
cl::Program build_or_fail(const LoadedModule& module, std::string_view source);
KernelObject create_object(cl::Program program, const KernelDescription& description);
KernelObject& object_of(Variant& variant, const KernelDescription& description,
                        const std::string& forms);

char* variable_address(Module& module, Device& device, size_t index);
void forget_variables(Device& device);

}  // namespace cu2cl
