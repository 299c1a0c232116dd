// The order of lanes needs no test, since a work-item takes its index from its sub-group.
#include "kernels/sub_groups.h"

#include <algorithm>

#include "kernels/driver_needs.h"

namespace cu2cl {

bool is_built_for_sub_groups(const LoadedModule& module) {
    const std::string macro = "-DCU2CL_SUB_GROUPS";
    const auto& offered = module.translation->options;
    return std::any_of(offered.begin(), offered.end(),
                       [&](const auto& option) { return option.text == macro; }) &&
           build_options(*module.device, *module.translation).find(macro) != std::string::npos;
}

bool has_whole_sub_groups(Kernel& kernel, dim3 block) {
    if (!cl::GetKernelSubGroupInfo) return false;
    const Device& device = *kernel.module->device;
    const cl::Kernel handle =
        object_of(generic_variant(*kernel.module, kernel), *kernel.description, "").handle;
    const size_t sizes[] = {block.x, block.y, block.z};
    const auto ask = [&](uint32_t key) {
        size_t answer = 0;
        cl::GetKernelSubGroupInfo(handle, device.id, key, sizeof sizes, sizes, sizeof answer,
                                  &answer, nullptr);
        return answer;
    };
    const size_t width = ask(cl::kernel_sub_group_size), threads = sizes[0] * sizes[1] * sizes[2];
    // With this extension, each kernel that has warp operations demands 32.
    if (width < 32) return width && device.has_extension("cl_intel_required_subgroup_size");
    return (width == 32 || width == 64) &&
           ask(cl::kernel_sub_group_count) == (threads + width - 1) / width;
}

}  // namespace cu2cl
