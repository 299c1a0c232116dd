// The devices that the program sees.
#pragma once

#include <cstring>
#include <map>
#include <memory>
#include <vector>

#include "core/errors.h"
#include "core/opencl.h"

namespace cu2cl {

class DeviceMemory;
struct Stream;

// From the least to the most wanted.
enum class DeviceKind { cpu, accelerator, integrated_gpu, discrete_gpu };

// Whatever the case of their letters.
inline bool contains(const std::string& text, const char* part) {
    return strcasestr(text.c_str(), part);
}

struct Device {
    bool has_extension(const std::string& wanted) const {
        return extensions.find(" " + wanted + " ") != std::string::npos;
    }
    bool is_gpu() const { return kind >= DeviceKind::integrated_gpu; }

    int index = 0;
    cl::Platform platform = nullptr;
    cl::Device id = nullptr;
    std::string name, platform_name, extensions;
    DeviceKind kind = DeviceKind::cpu;
    bool is_nvidia = false, is_pocl = false;
    // It is Oclgrind, which checks every access, and which only one thread may call at a time.
    bool is_simulator = false;
    // The driver's limit on one allocation, and whether it takes a larger one when asked to.
    size_t max_allocation = 0;
    bool lifts_max_allocation = false;
    // Without shared virtual memory, its memory lies in arenas.
    bool has_svm = false;
    // The host and kernels may use one allocation with no mapping between them.
    bool is_fine_grained = false;
    // Each sees the other's writes there while a kernel runs.
    bool has_svm_atomics = false;
    // Both hold for all the host's memory.
    bool has_system_svm = false;
    // So they do on a CPU, though its driver may take such an address only as an integer.
    bool reaches_host_memory = false;
    // Set if pinned memory comes from them.
    cl::IntelFunctions intel;
    // Managed memory lies where pinned memory does.
    bool has_managed_on_host = false;
    // As a value of `__CUDA_ARCH__`. Other makers' devices pass for nvcc's default.
    unsigned architecture = 750;
    cudaDeviceProp properties{};

    // Null until the device is first used.
    cl::Context context = nullptr;
    // For the runtime's own transfers, which wait for no stream.
    cl::Queue service = nullptr;
    std::shared_ptr<DeviceMemory> memory;
    std::shared_ptr<Stream> default_stream;
    std::map<cudaStream_t, std::shared_ptr<Stream>> streams;
    // The end of the last cooperative launch that needs the whole device.
    cl::SharedEvent cooperation;
    // After a kernel fails, all work fails with this until the device is reset.
    cudaError_t fatal_error = cudaSuccess;

    // Settings that mean nothing to OpenCL, kept for the calls that read them back.
    unsigned flags = 0;
    cudaFuncCache cache_preference = cudaFuncCachePreferNone;
    cudaSharedMemConfig banks = cudaSharedMemBankSizeFourByte;
    size_t limits[cudaLimitPersistingL2CacheSize + 1] = {1024, 16 << 20, 8 << 20, 2, 2048, 64, 0};
};

// Looks for them on the first call.
std::vector<Device>& devices();
Device& device_at(int index);
// This thread's device, ready for work. Fails if the device has.
Device& current_device();
void open(Device& device);

void require_healthy(const Device& device);
// For work that fails after its call has returned.
void lose_device(Device& device, const Failure& failure);

// All but the compute capability, which depends on the program's modules.
cudaDeviceProp read_properties(const Device& device);

}  // namespace cu2cl
