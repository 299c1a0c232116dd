// A host chooses kernels and their shapes by the compute capability, and kernels choose their code
// by `__CUDA_ARCH__`. So a module runs its newest translation that is not above the reported
// capability, as in CUDA, and the capability is one for which every module has code.
#include <algorithm>
#include <cstdlib>

#include "kernels/modules.h"

namespace cu2cl {
namespace {

Translation::Target target_of(const Device& device) {
    const char* setting = std::getenv("CU2CL_TARGET");
    const std::string target = setting && *setting ? setting
                               : device.is_nvidia  ? "nvidia"
                                                   : "portable";
    if (target == "portable") return Translation::portable;
    if (target != "nvidia")
        fail_aloud(cudaErrorInvalidValue, "CU2CL_TARGET must be `portable` or `nvidia`");
    if (!device.is_nvidia) {
        fail_aloud(
            cudaErrorNoKernelImageForDevice,
            "CU2CL_TARGET=nvidia needs NVIDIA's OpenCL driver, and the device is " + device.name);
    }
    return Translation::nvidia;
}

// By architecture. One that has nothing special for NVIDIA has only portable code.
std::map<unsigned, const Translation*> translations_for(const Module& module,
                                                        const Device& device) {
    const Translation::Target target = target_of(device);
    std::map<unsigned, const Translation*> found;
    for (const Translation& translation : module.translations) {
        if (translation.uses_arenas == device.has_svm) continue;
        if (translation.target == target) found[translation.arch] = &translation;
        if (translation.target == Translation::portable)
            found.emplace(translation.arch, &translation);
    }
    return found;
}

bool loses_a_kernel(const Translation& older, const Translation& newer) {
    for (size_t index = 0; index < older.kernels.size(); index++) {
        if (older.kernels[index].problem.empty() && !newer.kernels[index].problem.empty())
            return true;
    }
    return false;
}

// The capabilities that the first `modules` modules leave a device.
struct Survey {
    unsigned least, most;
    size_t modules, unloaded_modules;

    void add(const Module& module, const Device& device) {
        const Translation* older = nullptr;
        for (const auto& [architecture, translation] : translations_for(module, device)) {
            if (!older) least = std::max(least, architecture);
            if (older && architecture <= most && loses_a_kernel(*older, *translation))
                most = older->arch;
            older = translation;
        }
    }
};

}  // namespace

// Modules are only appended, so each is looked at once, unless a library is unloaded.
unsigned reported_architecture(const Device& device) {
    static auto* const surveys = new std::map<const Device*, Survey>;
    const std::deque<Module>& modules = all_modules();
    const Survey fresh{0, device.architecture, 0, count_unloaded_modules()};
    Survey& survey = surveys->try_emplace(&device, fresh).first->second;
    if (survey.unloaded_modules != fresh.unloaded_modules) survey = fresh;
    for (; survey.modules < modules.size(); survey.modules++) {
        if (!modules[survey.modules].is_unloaded) survey.add(modules[survey.modules], device);
    }
    return std::max(survey.least, survey.most);
}

const Translation& choose_translation(const Module& module, const Device& device) {
    const auto translations = translations_for(module, device);
    return *std::prev(translations.upper_bound(reported_architecture(device)))->second;
}

const Translation* resumable_form(const Module& module, const Translation& translation) {
    if (&translation == &module.translations.back()) return nullptr;
    const Translation* const next = &translation + 1;
    return next->target == Translation::resumable ? next : nullptr;
}

}  // namespace cu2cl
