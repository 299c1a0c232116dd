// Reads what the chosen devices can do, and starts, resets and finishes them.
#include "core/devices.h"

#include <cstdlib>

#include "core/choice.h"
#include "core/exit.h"
#include "memory/memory.h"
#include "kernels/modules.h"
#include "kernels/printing.h"
#include "streams/streams.h"
#include "textures/textures.h"

namespace cu2cl {
namespace {

thread_local int current_index = 0;

// Which memory the program uses, of all that the driver has.
void read_memory(Device& device) {
    const char* const chosen = std::getenv("CU2CL_SVM");
    const std::string setting = chosen ? chosen : "";
    if (!setting.empty() && setting != "off" && setting != "coarse" && setting != "fine")
        fail_aloud(cudaErrorInvalidValue, "CU2CL_SVM must be `off`, `coarse` or `fine`");
    device.max_allocation = cl::number<uint64_t>(device.id, cl::device_max_allocation);
    device.has_svm &= setting != "off";
    device.reaches_host_memory = device.kind == DeviceKind::cpu && !device.is_simulator &&
                                 cl::number<uint32_t>(device.id, cl::device_host_unified_memory);
    if (!device.has_svm) return;
    const auto svm = cl::number<cl::Bits>(device.id, cl::device_svm_capabilities);
    device.is_fine_grained = (svm & cl::svm_fine_buffers) && setting != "coarse";
    device.has_svm_atomics = device.is_fine_grained && (svm & cl::svm_atomics);
    device.has_system_svm = device.has_svm_atomics && (svm & cl::svm_fine_system);
    device.reaches_host_memory |= device.has_system_svm;
    const bool has_intels = device.has_extension("cl_intel_unified_shared_memory");
    device.lifts_max_allocation =
        has_intels && device.is_gpu() && contains(device.platform_name, "Intel");
    if (!device.is_fine_grained && has_intels &&
        cl::number<cl::Bits>(device.id, cl::intel_host_memory_capabilities))
        device.intel = cl::intel_functions(device.platform);

    // Mapping coarse-grained memory may overwrite what the host has written meanwhile. So managed
    // memory is the host's own, or else all lies in arenas, where a mirror keeps such writes.
    if (device.is_fine_grained || device.reaches_host_memory || setting == "coarse") return;
    device.has_svm = device.has_managed_on_host = device.intel.HostMemAlloc || device.is_nvidia;
    device.lifts_max_allocation &= device.has_svm;
}

std::vector<Device> find_devices() {
    refuse_forked_children();
    find_handled_signals();
    hold_all_signals();
    std::vector<Device> chosen = choose_devices();
    for (Device& device : chosen) {
        device.index = static_cast<int>(&device - chosen.data());
        device.is_nvidia = contains(device.platform_name, "NVIDIA");
        device.is_pocl = contains(device.platform_name, "Portable Computing Language");
        if (device.is_nvidia) {
            device.architecture =
                100 * cl::number<uint32_t>(device.id, cl::nvidia_capability_major) +
                10 * cl::number<uint32_t>(device.id, cl::nvidia_capability_minor);
        }
        read_memory(device);
        device.properties = read_properties(device);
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
    static auto* const chosen = new std::vector<Device>(find_devices());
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
    // Without shared virtual memory, it is every stream's too.
    device.service = cl::create_queue(context, device.id, !device.has_svm);
    device.memory = device.has_svm ? shared_virtual_memory(device) : memory_in_arenas(device);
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
