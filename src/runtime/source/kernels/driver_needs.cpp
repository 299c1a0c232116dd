// Tests a plan's conditions on a device.
#include "kernels/driver_needs.h"

#include <algorithm>
#include <cstdlib>

namespace cu2cl {
namespace {

bool holds(const Condition& condition, const Device& device) {
    if (condition.test == Condition::has_bits) {
        const auto bits = cl::number<cl::Bits>(device.id, condition.query);
        return (bits & condition.bits) == condition.bits;
    }
    const std::string answer = condition.is_of_platform
                                   ? cl::text(cl::GetPlatformInfo, device.platform, condition.query)
                                   : cl::text(cl::GetDeviceInfo, device.id, condition.query);
    const bool is_there = answer.find(condition.text) != answer.npos;
    return is_there == (condition.test == Condition::contains);
}

bool meets(const Device& device, const std::vector<Condition>& conditions) {
    return std::all_of(conditions.begin(), conditions.end(),
                       [&](const Condition& condition) { return holds(condition, device); });
}

}  // namespace

std::string build_options(const Device& device, const Translation& translation) {
    std::string options;
    for (const auto& [text, when] : translation.options) {
        if (meets(device, when)) options += text + " ";
    }
    // Warnings about generated code would only clutter the program's own output.
    options += "-w";
    if (device.is_nvidia) options += " -DCU2CL_NV_SM=" + std::to_string(device.architecture / 10);
    if (const char* const more = std::getenv("CU2CL_BUILD_OPTIONS"))
        options.append(" ").append(more);
    return options;
}

void prepare_environment(const Device& device, const Translation& translation) {
    for (const KernelDescription& kernel : translation.kernels) {
        for (const auto& [name, value, when] : kernel.environment) {
            if (!std::getenv(name.c_str()) && meets(device, when))
                setenv(name.c_str(), value.c_str(), false);
        }
    }
}

std::string unmet_need(const Device& device, const KernelDescription& kernel) {
    for (const auto& [conditions, refusal] : kernel.requirements) {
        if (!meets(device, conditions)) return refusal;
    }
    for (const auto& [name, value, when] : kernel.environment) {
        const char* const present = std::getenv(name.c_str());
        if (!(present && present == value) && meets(device, when))
            return "this driver needs " + name + "=" + value + " in the environment";
    }
    return "";
}

void announce_slow_forms(const Device& device, const KernelDescription& kernel) {
    for (const auto& [conditions, text] : kernel.slow_without) {
        if (!meets(device, conditions)) say_once(device.name + " " + text);
    }
}

}  // namespace cu2cl
