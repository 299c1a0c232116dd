// Chooses the devices that the program sees, and starts, resets and finishes them.
#include "core/devices.h"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "kernels/binary_cache.h"
#include "core/exit.h"
#include "memory/memory.h"
#include "kernels/modules.h"
#include "kernels/printing.h"
#include "streams/streams.h"
#include "textures/textures.h"

namespace cu2cl {
namespace {

thread_local int current_index = 0;

bool contains(const std::string& text, const char* part) { return strcasestr(text.c_str(), part); }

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

// In the order that `cu2cl devices` numbers them.
std::vector<Device> every_device() {
    const LargeStacks large_stacks;
    uint32_t count = 0;
    cl::GetPlatformIDs(0, nullptr, &count);
    std::vector<cl::Platform> platforms(count);
    if (count) cl::GetPlatformIDs(count, platforms.data(), nullptr);

    std::vector<Device> found;
    for (cl::Platform platform : platforms) {
        if (cl::GetDeviceIDs(platform, cl::type_all, 0, nullptr, &count) != cl::success) continue;
        std::vector<cl::Device> ids(count);
        cl::GetDeviceIDs(platform, cl::type_all, count, ids.data(), nullptr);
        for (cl::Device id : ids) {
            Device device;
            device.platform = platform;
            device.id = id;
            device.name = cl::text(cl::GetDeviceInfo, id, cl::device_name);
            device.platform_name = cl::text(cl::GetPlatformInfo, platform, cl::platform_name);
            device.type = cl::number<cl::Bits>(id, cl::device_type);
            found.push_back(device);
        }
    }
    return found;
}

cl::Bits svm_capabilities(const Device& device) {
    return cl::number<cl::Bits>(device.id, cl::device_svm_capabilities);
}

std::vector<Device> matching(const std::vector<Device>& all, const char* pattern) {
    const bool is_index = pattern[std::strspn(pattern, "0123456789")] == '\0';
    std::vector<Device> matches;
    for (size_t index = 0; index < all.size(); index++) {
        const Device& device = all[index];
        if (is_index ? std::to_string(index) == pattern
                     : contains(device.name, pattern) || contains(device.platform_name, pattern)) {
            matches.push_back(device);
        }
    }
    if (matches.empty()) {
        fail_aloud(cudaErrorNoDevice, std::string("CU2CL_DEVICE=") + pattern +
                                          " matches no OpenCL device; `cu2cl devices` lists them");
    }
    return matches;
}

std::vector<Device> choose_devices() {
    refuse_forked_children();
    find_handled_signals();
    hold_all_signals();
    const std::string cache_trouble = give_drivers_a_cache();
    cl::load();
    std::vector<Device> candidates = every_device();
    if (candidates.empty() && !cache_trouble.empty()) fail_aloud(cudaErrorNoDevice, cache_trouble);
    if (candidates.empty()) {
        fail_aloud(cudaErrorNoDevice,
                   "found no OpenCL device; install your GPU's OpenCL driver, or PoCL to run on "
                   "the CPU (on Debian and Ubuntu, pocl-opencl-icd)");
    }
    const char* pattern = std::getenv("CU2CL_DEVICE");
    if (pattern && *pattern) candidates = matching(candidates, pattern);

    const Device* best = nullptr;
    for (const Device& device : candidates) {
        if (!(svm_capabilities(device) & cl::svm_coarse_buffers)) continue;
        if (!best || (device.type & ~best->type & cl::type_gpu)) best = &device;
    }
    if (!best) {
        fail_aloud(cudaErrorNoDevice,
                   candidates[0].name +
                       " lacks the shared virtual memory of OpenCL 2.0; update its "
                       "driver, or choose another device with CU2CL_DEVICE");
    }

    const char* granularity = std::getenv("CU2CL_SVM");
    const bool wants_coarse = granularity && std::strcmp(granularity, "coarse") == 0;
    std::vector<Device> chosen;
    for (Device device : candidates) {
        const cl::Bits svm = svm_capabilities(device);
        if (device.platform != best->platform || !(svm & cl::svm_coarse_buffers)) continue;
        if ((device.type ^ best->type) & cl::type_gpu) continue;
        device.index = static_cast<int>(chosen.size());
        device.extensions =
            " " + cl::text(cl::GetDeviceInfo, device.id, cl::device_extensions) + " ";
        device.is_nvidia = contains(device.platform_name, "NVIDIA");
        device.is_pocl = contains(device.platform_name, "Portable Computing Language");
        device.is_fine_grained = (svm & cl::svm_fine_buffers) && !wants_coarse;
        device.has_svm_atomics = device.is_fine_grained && (svm & cl::svm_atomics);
        device.has_system_svm = device.has_svm_atomics && (svm & cl::svm_fine_system);
        if (!device.is_fine_grained && device.has_extension("cl_intel_unified_shared_memory") &&
            cl::number<cl::Bits>(device.id, cl::intel_host_memory_capabilities))
            device.intel = cl::intel_functions(device.platform);
        if (device.is_nvidia) {
            device.architecture =
                100 * cl::number<uint32_t>(device.id, cl::nvidia_capability_major) +
                10 * cl::number<uint32_t>(device.id, cl::nvidia_capability_minor);
        }
        device.properties = read_properties(device);
        chosen.push_back(device);
    }
    return chosen;
}

void reset(Device& device) {
    drain(device);
    forget_output(device);
    forget_textures(device);
    forget_variables(device);
    for (const SharedStream& stream : streams_of(device)) {
        stream->reports.forget();
        stream->launch_buffers.clear();
        if (!stream->is_default()) destroy_stream(*stream);
    }
    free_all(device);
    device.fatal_error = cudaSuccess;
}

}  // namespace

std::vector<Device>& devices() {
    static auto* const chosen = new std::vector<Device>(choose_devices());
    return *chosen;
}

Device& device_at(int index) {
    require(index >= 0 && size_t(index) < devices().size(), cudaErrorInvalidDevice);
    return devices()[index];
}

Device& current_device() {
    Device& device = devices()[current_index];
    if (!device.context) open(device);
    require_healthy(device);
    return device;
}

void open(Device& device) {
    hold_all_signals();
    cl::Status status;
    cl::Context context = cl::CreateContext(nullptr, 1, &device.id, nullptr, nullptr, &status);
    cl::check(status, "opening the device");
    device.service = cl::CreateCommandQueueWithProperties(context, device.id, nullptr, &status);
    cl::check(status, "creating a queue");
    device.context = context;
    device.default_stream = create_stream(device, cudaStreamDefault);
    prepare_for_exit();
}

void require_healthy(const Device& device) {
    if (device.fatal_error) throw Failure{device.fatal_error, "", true};
}

void lose_device(Device& device, const Failure& failure) {
    if (device.fatal_error) return;
    device.fatal_error = failure.error;
    const std::string* const kernel = current_subject().name;
    // Work that `exit` cuts short has not failed.
    if (failure.error != cudaErrorCudartUnloading)
        record({{failure.error, kernel ? *kernel : "", current_place(), failure.detail}});
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaGetDeviceCount(int* count) {
    return call(__func__, [&] {
        output(count) = 0;
        *count = static_cast<int>(devices().size());
    });
}

cudaError_t cudaGetDevice(int* device) {
    return call(__func__, [&] { output(device) = device_at(current_index).index; });
}

cudaError_t cudaSetDevice(int device) {
    return call(__func__, [&] { current_index = device_at(device).index; });
}

// The program's devices are all of one kind.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
    return call(__func__, [&] {
        require(wanted);
        output(device) = device_at(0).index;
    });
}

cudaError_t cudaDeviceReset() {
    return call(__func__, [] {
        Device& device = device_at(current_index);
        if (device.context) reset(device);
    });
}

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
