// Ranks the devices, and says why one that the user may expect is not among them.
#include "core/choice.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "kernels/binary_cache.h"

namespace cu2cl {
namespace {

// A CPU driver keeps a whole block's private variables on the stack of one of its threads, which it
// starts when asked for its devices. While this lives, new threads get room for that.
class LargeStacks {
#ifdef __GLIBC__
public:
    LargeStacks() {
        pthread_getattr_default_np(&attributes);
        pthread_attr_getstacksize(&attributes, &usual_bytes);
        set(std::max(usual_bytes, size_t{128} << 20));
    }
    ~LargeStacks() {
        set(usual_bytes);
        pthread_attr_destroy(&attributes);
    }

private:
    void set(size_t bytes) {
        pthread_attr_setstacksize(&attributes, bytes);
        pthread_setattr_default_np(&attributes);
    }

    pthread_attr_t attributes;
    size_t usual_bytes;
#endif
};

DeviceKind kind_of(cl::Device id) {
    const auto type = cl::number<cl::Bits>(id, cl::device_type);
    if (type & cl::type_cpu) return DeviceKind::cpu;
    if (!(type & cl::type_gpu)) return DeviceKind::accelerator;
    return cl::number<uint32_t>(id, cl::device_host_unified_memory) ? DeviceKind::integrated_gpu
                                                                    : DeviceKind::discrete_gpu;
}

// In the order that `cu2cl devices` numbers them. Adds a line for each platform that has none.
std::vector<Device> every_device(std::string& empty_platforms) {
    const LargeStacks large_stacks;
    uint32_t count = 0;
    cl::GetPlatformIDs(0, nullptr, &count);
    std::vector<cl::Platform> platforms(count);
    if (count) cl::GetPlatformIDs(count, platforms.data(), nullptr);

    std::vector<Device> found;
    for (cl::Platform platform : platforms) {
        const std::string name = cl::text(cl::GetPlatformInfo, platform, cl::platform_name);
        if (cl::GetDeviceIDs(platform, cl::type_all, 0, nullptr, &count) != cl::success || !count) {
            empty_platforms += "\n  the platform " + name + " shows no device";
            continue;
        }
        std::vector<cl::Device> ids(count);
        cl::GetDeviceIDs(platform, cl::type_all, count, ids.data(), nullptr);
        for (cl::Device id : ids) {
            Device& device = found.emplace_back();
            device.platform = platform;
            device.id = id;
            device.name = cl::text(cl::GetDeviceInfo, id, cl::device_name);
            device.platform_name = name;
            device.extensions = " " + cl::text(cl::GetDeviceInfo, id, cl::device_extensions) + " ";
            device.kind = kind_of(id);
            device.is_simulator = name == "Oclgrind";
            device.has_svm =
                cl::has_svm_functions() &&
                cl::number<cl::Bits>(id, cl::device_svm_capabilities) & cl::svm_coarse_buffers;
        }
    }
    return found;
}

// A line for each driver that the OpenCL loader has passed over without a word. `src/cc/devices.rs`
// reads the same files.
std::string failed_drivers() {
    const char* const chosen = std::getenv("OCL_ICD_VENDORS");
    std::string pattern = chosen && *chosen ? chosen : "/etc/OpenCL/vendors";
    if (pattern.size() < 4 || pattern.compare(pattern.size() - 4, 4, ".icd")) pattern += "/*.icd";
    glob_t files{};
    glob(pattern.c_str(), 0, nullptr, &files);
    std::string lines;
    for (size_t index = 0; index < files.gl_pathc; index++) {
        const char* const path = files.gl_pathv[index];
        const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path, "r"), std::fclose);
        char library[4096];
        if (!file || std::fscanf(file.get(), "%4095[^\r\n]", library) != 1) continue;
        if (dlopen(library, RTLD_LAZY)) continue;
        lines += std::string("\n  the driver in ") + path + " failed to load: " + dlerror();
    }
    globfree(&files);
    return lines;
}

// Null if programs can run on it.
const char* obstacle_of(const Device& device) {
    const auto word = [&](uint32_t key) { return cl::number<uint32_t>(device.id, key); };
    const std::string version = cl::text(cl::GetDeviceInfo, device.id, cl::device_version);
    if (!word(cl::device_available)) return "it is not available";
    if (version.find("OpenCL 1.0") == 0 || version.find("OpenCL 1.1") == 0)
        return "its driver is older than OpenCL 1.2";
    if (!word(cl::device_compiler_available)) return "its driver has no compiler";
    if (word(cl::device_address_bits) != 64) {
        return contains(device.platform_name, "clvk")
                   ? "its addresses have 64 bits only with CLVK_SPIRV_ARCH=spir64 and "
                     "CLVK_PHYSICAL_ADDRESSING=1"
                   : "its addresses do not have 64 bits";
    }
    if (!word(cl::device_little_endian)) return "it is big-endian";
    return nullptr;
}

bool is_better(const Device& one, const Device& other) {
    const auto rank = [](const Device& it) {
        return std::tuple(!it.is_simulator, it.kind, it.has_svm, it.has_extension("cl_khr_fp64"));
    };
    return rank(one) > rank(other);
}

std::vector<Device> matching(const std::vector<Device>& all, const char* pattern) {
    const bool is_index = pattern[std::strspn(pattern, "0123456789")] == '\0';
    std::vector<Device> matches;
    for (size_t index = 0; index < all.size(); index++) {
        const Device& device = all[index];
        // Only its version calls PoCL so.
        const std::string names[] = {
            device.name, device.platform_name,
            cl::text(cl::GetPlatformInfo, device.platform, cl::platform_version)};
        const auto has_it = [=](const std::string& name) { return contains(name, pattern); };
        if (is_index ? std::to_string(index) == pattern
                     : std::any_of(names, std::end(names), has_it))
            matches.push_back(device);
    }
    return matches;
}

}  // namespace

std::vector<Device> choose_devices() {
    const std::string cache_trouble = give_drivers_a_cache();
    cl::load();
    std::string empty_platforms;
    std::vector<Device> candidates = every_device(empty_platforms);
    const auto refuse = [&](const std::string& message) {
        fail_aloud(cudaErrorNoDevice, message + failed_drivers() + empty_platforms);
    };
    if (candidates.empty() && !cache_trouble.empty()) fail_aloud(cudaErrorNoDevice, cache_trouble);
    if (candidates.empty()) {
        refuse(
            "found no OpenCL device; install your GPU's OpenCL driver, or PoCL to run on "
            "the CPU (on Debian and Ubuntu, pocl-opencl-icd)");
    }
    const char* const pattern = std::getenv("CU2CL_DEVICE");
    const bool is_users_choice = pattern && *pattern;
    if (is_users_choice && (candidates = matching(candidates, pattern)).empty()) {
        refuse(std::string("CU2CL_DEVICE=") + pattern +
               " matches no OpenCL device; `cu2cl devices` lists them");
    }

    std::stable_sort(candidates.begin(), candidates.end(), is_better);
    const auto best = std::find_if_not(candidates.begin(), candidates.end(), obstacle_of);
    std::string passed_over;
    for (auto other = candidates.begin(); other != best; ++other) {
        if (best == candidates.end() || other->kind > best->kind)
            passed_over += "\n  " + other->name + " cannot be used: " + obstacle_of(*other);
    }
    if (best == candidates.end())
        refuse("found no OpenCL device that can run programs" + passed_over);
    if (!is_users_choice && !best->is_simulator && best->kind != DeviceKind::discrete_gpu &&
        !(passed_over += failed_drivers() + empty_platforms).empty()) {
        std::fprintf(stderr, "cu2cl: running on %s; choose it with CU2CL_DEVICE to hide this%s\n",
                     best->name.c_str(), passed_over.c_str());
    }

    std::vector<Device> chosen;
    std::copy_if(best, candidates.end(), std::back_inserter(chosen), [&](const Device& other) {
        return other.platform == best->platform && other.is_gpu() == best->is_gpu() &&
               !obstacle_of(other);
    });
    return chosen;
}

}  // namespace cu2cl
