// Builds a module's OpenCL C.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "kernels/binary_cache.h"
#include "core/exit.h"
#include "core/slow_notice.h"
#include "kernels/driver_needs.h"
#include "kernels/forms.h"
#include "kernels/modules.h"

namespace cu2cl {
namespace {

cl::Program build_from_source(const Device& device, std::string_view source,
                              const std::string& options, std::string& log) {
    // Oclgrind ignores `-w`.
    const std::string_view quiet = "#pragma clang diagnostic ignored \"-Weverything\"\n";
    const char* texts[] = {quiet.data(), source.data()};
    const size_t sizes[] = {quiet.size(), source.size()}, first = !device.is_simulator;
    cl::Status status;
    cl::Program program = cl::CreateProgramWithSource(device.context, 2 - first, texts + first,
                                                      sizes + first, &status);
    cl::check(status, "creating a program");
    if (!cl::BuildProgram(program, 1, &device.id, options.c_str(), nullptr, nullptr))
        return program;
    log = cl::text(cl::GetProgramBuildInfo, program, device.id, cl::program_build_log);
    cl::ReleaseProgram(program);
    return nullptr;
}

// Without the kernels that the device has too little local memory for, over which a GPU's compiler
// refuses all.
std::string whole_source(const LoadedModule& module) {
    const std::vector<Section>& sections = module.translation->sections;
    std::vector<bool> is_left_out(sections.size());
    for (const KernelDescription& kernel : module.translation->kernels) {
        for (size_t index : kernel.sections)
            is_left_out[index] = !fits_local_memory(kernel, *module.device, 0);
    }
    std::string text;
    for (size_t index = 0; index < sections.size(); index++) {
        text += sections[index].shared;
        if (!is_left_out[index]) text.append(sections[index].head).append(sections[index].body);
    }
    return text;
}

void require_runnable(const KernelDescription& kernel, const Device& device) {
    const auto refuse = [&](const std::string& reason) {
        fail_aloud(
            cudaErrorNoKernelImageForDevice,
            "kernel " + kernel.source_name + " cannot run on " + device.name + ": " + reason);
    };
    if (!kernel.problem.empty()) refuse(kernel.problem);
    for (const auto& [extension, refusal] : kernel.extensions) {
        if (!device.has_extension(extension)) refuse(refusal);
    }
    if (const std::string need = unmet_need(device, kernel); !need.empty()) refuse(need);
    announce_slow_forms(device, kernel);
}

// Empty if the driver gives none.
std::string binary_of(cl::Program program) {
    size_t size = 0;
    cl::GetProgramInfo(program, cl::program_binary_sizes, sizeof size, &size, nullptr);
    std::string binary(size, '\0');
    char* target = binary.data();
    if (binary.empty() ||
        cl::GetProgramInfo(program, cl::program_binaries, sizeof target, &target, nullptr))
        return "";
    return binary;
}

cl::Program build_from_binary(const Device& device, const std::string& options,
                              const std::string& binary) {
    if (binary.empty()) return nullptr;
    const char* bytes = binary.data();
    const size_t size = binary.size();
    cl::Program program =
        cl::CreateProgramWithBinary(device.context, 1, &device.id, &size, &bytes, nullptr, nullptr);
    if (!program || !cl::BuildProgram(program, 1, &device.id, options.c_str(), nullptr, nullptr))
        return program;
    cl::ReleaseProgram(program);
    return nullptr;
}

}  // namespace

cl::Program build(const Device& device, const Translation& translation, std::string_view source,
                  Caching caching, std::string& log, const std::string& more_options) {
    require_compiler();
    find_handled_signals();
    const std::string options =
        build_options(device, translation) + device.memory->build_options() + more_options;

    const std::string path = caching == Caching::on_disk ? cache_path(device, source, options) : "";
    const SlowNotice notice(device.name);
    cl::Program program = build_from_binary(device, options, read_binary(path));
    if (!program) {
        program = build_from_source(device, source, options, log);
        if (program && !path.empty()) write_binary(path, binary_of(program));
        // Oclgrind would quote this source for a line of the author's, which a binary lacks.
        if (program && device.is_simulator) {
            const std::string binary = binary_of(program);
            cl::ReleaseProgram(program);
            program = build_from_binary(device, options, binary);
        }
    }
    prepare_for_exit();
    return program;
}

cl::Program build_or_fail(const LoadedModule& module, std::string_view source) {
    require(!module.is_refused, cudaErrorNoKernelImageForDevice);
    std::string log;
    if (cl::Program program =
            build(*module.device, *module.translation, source, Caching::on_disk, log))
        return program;
    module.is_refused = true;
    fail_aloud(cudaErrorNoKernelImageForDevice,
               "the driver of " + module.device->name +
                   " refused the OpenCL C, which `cu2cl cc --keep` shows:\n" + log);
}

KernelObject create_object(cl::Program program, const KernelDescription& description) {
    cl::Status status;
    const cl::Kernel handle = cl::CreateKernel(program, description.name.c_str(), &status);
    cl::check(status, "creating a kernel");
    return {handle, std::vector<std::string>(description.parameters.size())};
}

KernelObject& object_of(Variant& variant, const KernelDescription& description,
                        const std::string& forms) {
    KernelObject& object = variant.objects[forms];
    if (!object.handle) object = create_object(variant.program, description);
    return object;
}

Variant& generic_variant(LoadedModule& module, Kernel& kernel) {
    if (!module.program) module.program = build_or_fail(module, whole_source(module));
    kernel.generic.program = module.program;
    return kernel.generic;
}

Kernel& load_kernel(LoadedModule& module, size_t index) {
    Kernel& kernel = module.kernels[index];
    if (kernel.max_block) return kernel;
    const Device& device = *module.device;
    const KernelDescription& description = module.translation->kernels[index];
    require_runnable(description, device);
    kernel.module = &module;
    kernel.description = &description;
    kernel.reports = 0;
    for (const Parameter& parameter : description.parameters) {
        if (parameter.kind != Parameter::variable) continue;
        const VariableDescription& variable = module.translation->variables[parameter.index];
        kernel.reports += variable.lifetime == VariableDescription::until_failure;
        for (const LaunchStep& step : variable.after_launch)
            kernel.prints |= step.kind == LaunchStep::print;
    }

    kernel.max_items = cl::number<std::array<size_t, 3>>(device.id, cl::device_max_work_item_sizes);
    kernel.max_group = cl::number<size_t>(device.id, cl::device_max_work_group_size);
    // NVIDIA's driver 580 answers 256 for kernels that it launches with 1024.
    if (!device.is_nvidia && fits_local_memory(description, device, 0)) {
        cl::GetKernelWorkGroupInfo(
            object_of(generic_variant(module, kernel), description, "").handle, device.id,
            cl::kernel_work_group_size, sizeof kernel.max_group, &kernel.max_group, nullptr);
    }
    set_launch_limits(kernel);
    return kernel;
}

}  // namespace cu2cl
