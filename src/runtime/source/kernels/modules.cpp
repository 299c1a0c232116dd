// Knows modules' kernels and variables by their addresses on the host.
#include "kernels/modules.h"

#include <cu2cl/entry_points.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "core/exit.h"
#include "kernels/driver_needs.h"

namespace cu2cl {
namespace {

struct Registry {
    std::deque<Module> modules;
    std::map<const void*, Symbol> kernels, variables;
    // Those that still hold something on a device, and how many there have been.
    std::vector<Module*> unloaded;
    size_t unloaded_count = 0;
};

// Libraries register with the dynamic linker's lock held, which a driver may want while another
// thread holds ours. So they only leave these behind, for the next thread that needs the registry.
struct Registrations {
    std::mutex lock;
    std::deque<std::function<void()>> waiting;
};

Registrations& registrations() {
    static auto* const all = new Registrations;
    return *all;
}

void register_later(std::function<void()> registration) {
    const std::lock_guard guard(registrations().lock);
    registrations().waiting.push_back(std::move(registration));
}

void take_registrations() {
    for (auto& waiting = registrations().waiting;;) {
        std::unique_lock guard(registrations().lock);
        if (waiting.empty()) return;
        const std::function<void()> registration = std::move(waiting.front());
        waiting.pop_front();
        guard.unlock();
        registration();
    }
}

Registry& registry() {
    static auto* const all = new Registry;
    return *all;
}

void initialise(Module& module, Device& device, const VariableDescription& variable,
                const Shadow& shadow, Allocation& allocation) {
    std::string bytes(variable.initial_bytes);
    if (variable.kind == VariableDescription::host_only) {
        bytes.assign(static_cast<const char*>(shadow.address), shadow.bytes);
    }
    bytes.resize(allocation.bytes);
    for (const auto& address : variable.addresses) {
        const char* const target =
            variable_address(module, device, address.variable) + address.addend;
        std::memcpy(&bytes[address.offset], &target, sizeof target);
    }
    if (variable.kind == VariableDescription::constant) {
        allocation.known_bytes = bytes;
        allocation.version = ++allocations().last_version;
    }
    if (allocation.is_managed())
        std::memcpy(allocation.start, bytes.data(), bytes.size());
    else
        transfer(device, allocation.start, bytes.data(), bytes.size());
}

char* create_variable(Module& module, Device& device, size_t index, bool is_managed) {
    LoadedModule& loaded = load(module, device);
    const VariableDescription& variable = loaded.translation->variables[index];
    Shadow& shadow = module.shadows[index];
    const size_t bytes =
        variable.kind == VariableDescription::host_only ? shadow.bytes : variable.bytes;
    Allocation& allocation =
        allocate(device, std::max<size_t>(bytes, 1),
                 is_managed ? Memory::managed_variable : Memory::internal, 0, variable.alignment);
    // Its initial value may hold its own address.
    loaded.variables[index] = allocation.start;
    if (is_managed) shadow.managed = allocation.start;
    initialise(module, device, variable, shadow, allocation);
    return allocation.start;
}

Module& module_of(__cu2cl_module* table) {
    if (!table->parsed) {
        Module module;
        module.texts = std::make_unique<std::string>();
        module.translations = read_table(reinterpret_cast<const char*>(table + 1), *module.texts);
        table->parsed = &registry().modules.emplace_back(std::move(module));
    }
    return *static_cast<Module*>(table->parsed);
}

// The dynamic linker's lock is held, and PoCL needs that to start a kernel. So this must not wait.
void unload(Module& module) {
    for (auto* symbols : {&registry().kernels, &registry().variables}) {
        for (auto entry = symbols->begin(); entry != symbols->end();)
            entry = entry->second.module == &module ? symbols->erase(entry) : ++entry;
    }
    module.is_unloaded = true;
    registry().unloaded.push_back(&module);
    registry().unloaded_count++;
    release_unloaded_modules();
}

void release_variant(const Variant& variant, cl::Program of_module) {
    for (const auto& [forms, object] : variant.objects) {
        if (object.handle) cl::ReleaseKernel(object.handle);
    }
    if (variant.program && variant.program != of_module) cl::ReleaseProgram(variant.program);
}

void release_programs(const LoadedModule& loaded) {
    for (const Kernel& kernel : loaded.kernels) {
        release_variant(kernel.generic, loaded.program);
        release_variant(kernel.by_address, loaded.program);
        for (const Variant& variant : kernel.specialised) release_variant(variant, loaded.program);
        for (const auto& [key, variant] : kernel.with_options)
            release_variant(variant, loaded.program);
    }
    if (loaded.program) cl::ReleaseProgram(loaded.program);
    if (loaded.resumable) release_programs(*loaded.resumable);
}

LoadedModule start_loading(Device& device, const Translation& translation) {
    return {&device, &translation, nullptr, std::vector<Kernel>(translation.kernels.size()), {}};
}

void release_module(Module& module) {
    for (const auto& [device, loaded] : module.loaded) {
        release_programs(loaded);
        for (char* address : loaded.variables) {
            // Another device may have a twin of a managed one.
            const Allocation* const allocation = find_allocation(address);
            if (allocation && (!allocation->is_managed() || devices().size() == 1))
                release(address);
        }
    }
    module = {};
    module.is_unloaded = true;
}

}  // namespace

const std::deque<Module>& all_modules() {
    take_registrations();
    return registry().modules;
}

size_t count_unloaded_modules() { return registry().unloaded_count; }

void release_unloaded_modules() {
    auto& unloaded = registry().unloaded;
    const auto is_released = [](Module* module) {
        for (const auto& [device, loaded] : module->loaded) {
            for (const auto& [handle, stream] : device->streams) {
                if (!is_idle(*stream)) return false;
            }
        }
        release_module(*module);
        return true;
    };
    unloaded.erase(std::remove_if(unloaded.begin(), unloaded.end(), is_released), unloaded.end());
}

// A file of relocatable device code has no translations of its own. After that zero stand the
// table of the whole link, and the numbers there of its first kernel and of each of its variables.
Symbol numbered(__cu2cl_module* table, size_t number, bool is_kernel) {
    const auto* const words = reinterpret_cast<const uint64_t*>(table + 1);
    if (words[0] != 0) return {&module_of(table), number};
    Module& whole = module_of(reinterpret_cast<__cu2cl_module*>(words[1]));
    return {&whole, is_kernel ? words[2] + number : words[3 + number]};
}

LoadedModule& load(Module& module, Device& device) {
    const auto found = module.loaded.find(&device);
    if (found != module.loaded.end()) return found->second;
    const Translation& translation = choose_translation(module, device);
    prepare_environment(device, translation);
    LoadedModule& loaded = module.loaded[&device] = start_loading(device, translation);
    loaded.variables.resize(translation.variables.size());
    if (const Translation* const resumable = resumable_form(module, translation))
        loaded.resumable = std::make_unique<LoadedModule>(start_loading(device, *resumable));
    return loaded;
}

Symbol find_kernel(const void* stub) {
    take_registrations();
    const auto found = registry().kernels.find(stub);
    if (found == registry().kernels.end())
        fail(cudaErrorInvalidDeviceFunction, "the function is not a kernel");
    return found->second;
}

Symbol find_variable(const void* symbol) {
    take_registrations();
    const auto found = registry().variables.find(symbol);
    if (found != registry().variables.end()) return found->second;
    if (symbol && !find_allocation(symbol)) {
        for (const auto& [address, variable] : registry().variables) {
            const std::string& name =
                variable.module->translations[0].variables[variable.index].source_name;
            if (std::strcmp(name.c_str(), static_cast<const char*>(symbol)) == 0) return variable;
        }
    }
    fail(cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable");
}

char* variable_address(Module& module, Device& device, size_t index) {
    const LoadedModule& loaded = load(module, device);
    if (char* address = loaded.variables[index]) return address;
    if (char* address = module.shadows[index].managed) return address;
    const bool is_managed =
        loaded.translation->variables[index].kind == VariableDescription::managed;
    return create_variable(module, device, index, is_managed);
}

void forget_variables(Device& device) {
    for (Module& module : registry().modules) {
        const auto loaded = module.loaded.find(&device);
        if (loaded == module.loaded.end()) continue;
        for (char*& address : loaded->second.variables) address = nullptr;
    }
}

}  // namespace cu2cl

using namespace cu2cl;

bool __cu2cl_register_kernel(__cu2cl_module* table, int kernel, const void* stub) {
    register_later([=] { registry().kernels.emplace(stub, numbered(table, kernel, true)); });
    return true;
}

void __cu2cl_unregister(__cu2cl_module* table) {
    call(__func__, [&] {
        if (is_exiting()) return;
        take_registrations();
        Module& module = *numbered(table, 0, true).module;
        if (!module.is_unloaded) unload(module);
    });
}

void* __cu2cl_register_variable(__cu2cl_module* table, int number,
                                const volatile void* shadow_address, size_t bytes,
                                bool is_managed) {
    void* address = const_cast<void*>(shadow_address);
    const auto add = [=] {
        const Symbol symbol = numbered(table, number, false);
        Shadow& shadow = symbol.module->shadows[symbol.index];
        shadow.address = address;
        shadow.bytes = bytes;
        if (is_managed && !shadow.managed)
            create_variable(*symbol.module, current_device(), symbol.index, true);
        void* const known = is_managed ? shadow.managed : address;
        registry().variables.emplace(known, symbol);
        return known;
    };
    // With no device, a managed variable stays in its shadow, and the program's first call fails.
    if (is_managed)
        call(__func__, [&] { address = add(); });
    else
        register_later(add);
    return address;
}
