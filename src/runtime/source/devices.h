// The devices that the program sees.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "errors.h"
#include "opencl.h"

namespace cu2cl {

struct Stream;

// What `bare_launches.cpp` knows of a device.
struct BareLaunches {
    // Once this is false it stays so, and the rest means nothing.
    bool are_allowed = false;
    // The only one that has had commands.
    const Stream* stream = nullptr;
    size_t allocated_bytes = 0;
    // How many allocations are not declared as written.
    size_t undeclared = 0;
};

struct Device {
    int index = 0;
    cl::Platform platform = nullptr;
    cl::Device id = nullptr;
    std::string name, platform_name, extensions;
    cl::Bits type = 0;
    bool is_nvidia = false, is_pocl = false;
    // The host and kernels may use one allocation with no mapping between them.
    bool is_fine_grained = false;
    cudaDeviceProp properties{};

    // Null until the device is first used.
    cl::Context context = nullptr;
    // For the runtime's own transfers, which wait for no stream.
    cl::Queue service = nullptr;
    std::shared_ptr<Stream> default_stream;
    std::vector<std::shared_ptr<Stream>> streams;
    // After a kernel fails, all work fails with this until the device is reset.
    cudaError_t fatal_error = cudaSuccess;
    // Holds back kernels that print; see `hold_output`.
    cl::SharedEvent output_gate;
    int launches_behind_gate = 0;
    BareLaunches bare_launches;

    // Settings that mean nothing to OpenCL, kept for the calls that read them back.
    unsigned flags = 0;
    cudaFuncCache cache_preference = cudaFuncCachePreferNone;
    cudaSharedMemConfig banks = cudaSharedMemBankSizeFourByte;
    size_t limits[cudaLimitPersistingL2CacheSize + 1] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
};

// Looks for them on the first call.
std::vector<Device>& devices();
Device& device_at(int index);
// This thread's device, ready for work.
Device& current_device();
void open(Device& device);

cudaDeviceProp read_properties(const Device& device);

// Makes `exit` wait for the devices, before it tears down what the driver has set up so far.
void finish_at_exit();

}  // namespace cu2cl
