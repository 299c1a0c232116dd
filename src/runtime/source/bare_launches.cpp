// Launches that tell NVIDIA's driver of no memory.
//
// The driver spends half a microsecond on each allocation that a launch names, which is much for a
// tiny kernel. It needs to know only when an allocation passes from a copy or a fill to a kernel.
// So a program that is launched often gets a twin, whose PTX is the same except that it does not
// mark addresses as pointers, and the twin runs while the driver has nothing new to learn.
//
// OpenCL does not allow this, so it is done only as `tests/programs/frequent_launches.cu` tests it.
#include "bare_launches.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace cu2cl {
namespace {

constexpr int tested_driver = 580;
// A driver that is short of room may move out memory that no launch names.
constexpr size_t most_allocated_bytes = 256 << 20;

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

void set_declared(Allocation& allocation, Declared declared) {
    size_t& undeclared = allocation.device->bare_launches.undeclared;
    undeclared -= allocation.declared != Declared::written;
    undeclared += declared != Declared::written;
    allocation.declared = declared;
}

}  // namespace

bool suits_bare_launches(const Device& device) {
    const char* const wish = std::getenv("CU2CL_BARE_LAUNCHES");
    if (!device.is_nvidia || (wish && *wish) || specialisation_wish() == Wish::never) return false;
    const std::string version = cl::text(cl::GetDeviceInfo, device.id, cl::driver_version);
    // WSL lacks this file. There Windows manages the device's memory.
    return std::atoi(version.c_str()) == tested_driver && access("/dev/nvidiactl", F_OK) == 0;
}

// Declarations follow the host's order, which is the device's only within one stream.
void note_command(const Stream& stream) {
    BareLaunches& bare = stream.device.bare_launches;
    if (bare.stream && bare.stream != &stream) bare.are_allowed = false;
    bare.stream = &stream;
}

void note_allocation(const Allocation& allocation) {
    if (!allocation.svm) return;
    BareLaunches& bare = allocation.device->bare_launches;
    bare.undeclared++;
    bare.allocated_bytes += allocation.bytes;
    // The host's turns at memory that it shares are not tracked.
    const bool is_shared = allocation.is_managed() || allocation.is_on_host();
    if (is_shared || bare.allocated_bytes > most_allocated_bytes) bare.are_allowed = false;
}

void note_release(const Allocation& allocation) {
    if (!allocation.svm) return;
    BareLaunches& bare = allocation.device->bare_launches;
    bare.undeclared -= allocation.declared != Declared::written;
    bare.allocated_bytes -= allocation.bytes;
}

void forget_declaration(Allocation& allocation) { set_declared(allocation, Declared::nothing); }

void MemoryUses::add(const void* pointer, bool is_written) {
    if (!device.bare_launches.are_allowed || is_everything) return;
    Allocation* const allocation = find_allocation(pointer);
    const Declared needed = is_written ? Declared::written : Declared::read;
    if (allocation->declared < needed) news.emplace_back(allocation, needed);
}

bool MemoryUses::has_news() const {
    return is_everything ? device.bare_launches.undeclared > 0 : !news.empty();
}

void MemoryUses::note_declared() {
    if (!device.bare_launches.are_allowed || !has_news()) return;
    for (const auto& [allocation, needed] : news)
        set_declared(*allocation, std::max(allocation->declared, needed));
    if (!is_everything) return;
    for (auto& [start, allocation] : allocations().by_start) {
        if (allocation.device == &device && allocation.svm)
            set_declared(allocation, Declared::written);
    }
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
