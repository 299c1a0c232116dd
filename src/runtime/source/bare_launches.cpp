// Launches that tell NVIDIA's driver of no memory.
//
// The driver spends half a microsecond on each allocation that a launch names, which is much for a
// tiny kernel. It needs to know only when an allocation passes from a copy or a fill to a kernel.
// So a program that is launched often gets a twin, whose PTX is the same except that it does not
// mark addresses as pointers, and the twin runs while the driver has nothing new to learn.
#include <algorithm>
#include <utility>

#include "modules.h"

namespace cu2cl {
namespace {

// Building the twin takes a time that grows with its size, and must be worth the while.
constexpr size_t least_launches = 1000, bytes_for_a_launch = 16;

// Turns `.param .u64 .ptr .global .align 4 NAME` into `.param .u64 NAME`, and collects the names.
std::string unmark_pointers(std::string_view ptx, std::set<std::string>& names) {
    constexpr std::string_view mark = ".ptr .global .align ";
    std::string text;
    for (size_t start; (start = ptx.find(mark)) != ptx.npos;) {
        text += ptx.substr(0, start);
        ptx.remove_prefix(ptx.find(' ', start + mark.size()) + 1);
        names.emplace(ptx.substr(0, ptx.find_first_of(",\n")));
    }
    return text += ptx;
}

// Null until it is due, or if the driver refuses it.
const BareProgram* bare_program(LoadedModule& module, cl::Program program) {
    BareProgram& bare = module.bare_programs[program];
    if (bare.launches++ == 0) {
        const bool is_eager = specialisation_wish() == Wish::always;
        bare.due = is_eager ? 1 : least_launches + binary_size(program) / bytes_for_a_launch;
    }
    if (bare.launches == bare.due) {
        bare.program = build_from_binary(*module.device, *module.translation,
                                         unmark_pointers(binary_of(program), bare.addresses));
    }
    return bare.program ? &bare : nullptr;
}

}  // namespace

bool declare_use(Allocation& allocation, bool is_written) {
    const Declared needed = is_written ? Declared::written : Declared::read;
    // The host's turns at these would have to be tracked too.
    if (allocation.is_managed() || allocation.twin_of) return true;
    return std::exchange(allocation.declared, std::max(allocation.declared, needed)) < needed;
}

KernelObject* bare_object(LoadedModule& module, Variant& variant, const KernelDescription& kernel,
                          const std::string& forms) {
    const BareProgram* const bare = bare_program(module, variant.program);
    if (!bare) return nullptr;
    KernelObject& object = variant.bare_objects[forms];
    if (object.handle) return &object;
    std::string bare_forms = forms;
    for (size_t index = 0; index < forms.size(); index++) {
        if (bare->addresses.count(kernel.name + "_param_" + std::to_string(index)))
            bare_forms[index] = as_bytes;
    }
    object = create_object(bare->program, kernel, bare_forms);
    return &object;
}

}  // namespace cu2cl
