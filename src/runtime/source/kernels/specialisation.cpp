// Builds a kernel for one block shape, for the present values of its `__constant__` variables, and
// for the kinds of texture that the program has made.
//
// nvcc's kernels read such variables as operands of instructions, while an argument costs a load.
// A large launch gets its own build at once, in place of the whole module's, so that most programs
// compile no more than they would anyway and none pauses in the middle of a timed loop.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "kernels/modules.h"
#include "textures/textures.h"

namespace cu2cl {
namespace {

constexpr size_t least_threads = 1 << 15;
constexpr size_t most_variants = 4;
// Programs have 64 KiB of constants, some of which the source itself may use.
constexpr size_t most_frozen_bytes = 32 << 10;
// Once values have changed, they must last this many launches to be built in again.
constexpr size_t launches_to_settle = 1000;

bool is_wanted(const Device& device, dim3 grid, dim3 block) {
    if (specialisation_mode() != SpecialisationMode::automatic)
        return specialisation_mode() == SpecialisationMode::always;
    const double threads = double(grid.x) * grid.y * grid.z * block.x * block.y * block.z;
    // PoCL builds for each block shape by itself, and gains nothing from constants.
    return device.is_nvidia && threads >= least_threads;
}

const Allocation& storage_of(Module& module, Device& device,
                             const KernelDescription::Constant& constant) {
    return *find_allocation(variable_address(module, device, constant.variable));
}

// Identifies the values of the kernel's constants, or is zero if they are not to be built in.
uint64_t settled_version(Module& module, Device& device, Kernel& kernel) {
    uint64_t version = 0;
    for (const auto& constant : kernel.description->constants) {
        version = std::max(version, storage_of(module, device, constant).version);
    }
    if (kernel.constants_version && version != kernel.constants_version)
        kernel.launches_until_settled = launches_to_settle;
    kernel.constants_version = version;
    if (kernel.launches_until_settled == 0) return version;
    kernel.launches_until_settled--;
    return 0;
}

// A weak definition is one that the compiler may not fold into arithmetic, where it could round
// differently from the general build. PoCL 3.1 cannot link one.
std::string define_words(const Device& device, const std::string& name, std::string bytes) {
    const std::string attributes = device.is_nvidia ? "weak, aligned(256)" : "aligned(256)";
    std::string text = "__constant uint " + name + "[] __attribute__((" + attributes + ")) = {";
    bytes.resize((bytes.size() + 3) / 4 * 4);
    for (size_t offset = 0; offset < bytes.size(); offset += 4) {
        uint32_t word;
        std::memcpy(&word, &bytes[offset], sizeof word);
        text += std::to_string(word) + (offset % 64 == 60 ? "u,\n" : "u,");
    }
    return text + "};\n";
}

// The module's source with no other kernel, and with what `head_of` makes of each of this one's
// sections in place of its head. The driver's preprocessor chooses among those.
template <class HeadOf>
std::string source_with_head(const LoadedModule& module, const KernelDescription& kernel,
                             HeadOf head_of) {
    const std::vector<Section>& sections = module.translation->sections;
    std::string text;
    for (size_t index = 0; index < sections.size(); index++) {
        text += sections[index].shared;
        if (std::count(kernel.sections.begin(), kernel.sections.end(), index))
            text.append(std::invoke(head_of, sections[index])).append(sections[index].body);
    }
    return text;
}

std::string index_macros(const Device& device, dim3 block) {
    std::string text =
        "#undef get_local_size\n#define get_local_size(axis) ((size_t)((axis) == 0 ? " +
        std::to_string(block.x) + " : (axis) == 1 ? " + std::to_string(block.y) + " : " +
        std::to_string(block.z) + "))\n";
    if (!device.is_nvidia) return text;
    // Translations use only the low 32 bits of a global index, which NVIDIA's driver 580 misses.
    return text + R"(#define get_local_id(axis) (get_local_size(axis) == 1 ? 0 : get_local_id(axis))
#define get_global_id(axis) \
    ((size_t)((uint)get_group_id(axis) * (uint)get_local_size(axis) + (uint)get_local_id(axis)))
)";
}

std::string specialised_source(Module& module, const LoadedModule& loaded,
                               const KernelDescription& kernel, const Variant& variant) {
    std::string definitions, redirections;
    size_t frozen_bytes = 0;
    for (const auto& constant : kernel.constants) {
        const std::string& bytes = storage_of(module, *loaded.device, constant).known_bytes;
        const size_t alignment = loaded.translation->variables[constant.variable].alignment;
        if (!variant.constants_version || bytes.empty() || alignment > 256 ||
            frozen_bytes + bytes.size() > most_frozen_bytes)
            continue;
        frozen_bytes += bytes.size();
        definitions += define_words(*loaded.device, constant.array, bytes);
        redirections += constant.redirection;
    }

    std::string macros = index_macros(*loaded.device, variant.block);
    if (kernel.constants.empty()) macros += "#define CU2CL_NO_CONSTANT_PARAMETERS\n";
    if (variant.texture_settings)
        macros +=
            "#define CU2CL_TEXTURE_SETTINGS " + std::to_string(variant.texture_settings) + "ul\n";
    return macros + source_with_head(loaded, kernel, [&](const Section& section) {
               return definitions + std::string(section.head) + redirections;
           });
}

}  // namespace

SpecialisationMode specialisation_mode() {
    static const char* const setting = std::getenv("CU2CL_SPECIALISE");
    if (!setting || !*setting) return SpecialisationMode::automatic;
    return std::strcmp(setting, "always") == 0 ? SpecialisationMode::always
                                               : SpecialisationMode::never;
}

Variant& address_variant(const LoadedModule& module, Kernel& kernel) {
    if (!kernel.by_address.program) {
        kernel.by_address.program = build_or_fail(
            module, source_with_head(module, *kernel.description, &Section::head_by_address));
    }
    return kernel.by_address;
}

Variant& variant_with(Kernel& kernel, const std::string& options, Caching caching,
                      bool is_by_address) {
    Variant& variant = kernel.with_options[{options, is_by_address}];
    if (variant.program) return variant;
    const Translation& translation = *kernel.module->translation;
    const std::string source =
        source_with_head(*kernel.module, *kernel.description,
                         is_by_address ? &Section::head_by_address : &Section::head);
    std::string log;
    variant.program = build(*kernel.module->device, translation, source, caching, log, options);
    if (!variant.program) {
        fail_aloud(cudaErrorNoKernelImageForDevice, "the driver cannot build " +
                                                        kernel.description->source_name + " with" +
                                                        options + ":\n" + log);
    }
    return variant;
}

Variant& choose_variant(Module& module, LoadedModule& loaded, Kernel& kernel, dim3 grid,
                        dim3 block) {
    Device& device = *loaded.device;
    // Resumable threads keep addresses of constants from launch to launch, so they have one build.
    if (kernel.description->is_resumable || !is_wanted(device, grid, block))
        return generic_variant(loaded, kernel);

    const uint64_t version = settled_version(module, device, kernel);
    const uint64_t settings = loaded.translation->samples_textures ? texture_settings() : 0;
    // Adding a variant must not move the others.
    kernel.specialised.reserve(most_variants);
    Variant* usable = nullptr;
    for (Variant& variant : kernel.specialised) {
        if (!variant.program || variant.block.x != block.x || variant.block.y != block.y ||
            variant.block.z != block.z || variant.texture_settings != settings)
            continue;
        if (variant.constants_version == version) return variant;
        if (variant.constants_version == 0) usable = &variant;
    }
    if (kernel.specialised.size() < most_variants) {
        Variant& variant = kernel.specialised.emplace_back();
        variant.block = block;
        variant.constants_version = version;
        variant.texture_settings = settings;
        const std::string source = specialised_source(module, loaded, *kernel.description, variant);
        std::string log;
        // Values may differ in every run, and would fill the disk.
        variant.program = build(device, *loaded.translation, source,
                                version ? Caching::none : Caching::on_disk, log);
        if (variant.program) return variant;
        // The generic kernel says what is wrong, if anything is.
        kernel.specialised.resize(most_variants);
    }
    return usable ? *usable : generic_variant(loaded, kernel);
}

void note_write(Allocation& allocation, const void* to, const void* from, size_t bytes) {
    std::string& known = allocation.known_bytes;
    if (known.empty()) return;
    char* const part = known.data() + (static_cast<const char*>(to) - allocation.start);
    if (from && std::memcmp(part, from, bytes) == 0) return;
    if (from)
        std::memcpy(part, from, bytes);
    else
        known.clear();
    allocation.version = ++allocations().last_version;
}

}  // namespace cu2cl
