// What a device says of itself: CUDA's limits, or the device's own where they are lower.
#include <algorithm>
#include <array>
#include <cstdio>

#include "kernels/modules.h"
#include "kernels/printing.h"

namespace cu2cl {

cudaDeviceProp read_properties(const Device& device) {
    const auto word = [&](uint32_t key) {
        return static_cast<int>(cl::number<uint32_t>(device.id, key));
    };
    const auto size = [&](uint32_t key, uint64_t most) {
        return std::min(cl::number<uint64_t>(device.id, key), most);
    };

    cudaDeviceProp p{};
    std::snprintf(p.name, sizeof p.name, "%s", device.name.c_str());
    p.uuid.bytes[0] = static_cast<char>(device.index + 1);
    p.pciBusID = device.index;
    p.multiProcessorCount = word(cl::device_compute_units);
    p.clockRate = word(cl::device_clock_frequency) * 1000;
    p.integrated = word(cl::device_host_unified_memory);
    p.ECCEnabled = word(cl::device_error_correction);

    p.totalGlobalMem = size(cl::device_global_memory, UINT64_MAX);
    if (!device.has_svm)
        p.totalGlobalMem = std::min(p.totalGlobalMem, most_arenas * device.max_allocation);
    p.totalConstMem = size(cl::device_constant_memory, 64 << 10);
    p.l2CacheSize = static_cast<int>(size(cl::device_cache_size, INT_MAX));
    p.sharedMemPerBlock = size(cl::device_local_memory, 48 << 10);
    p.sharedMemPerBlockOptin = p.sharedMemPerMultiprocessor =
        size(cl::device_local_memory, 227 << 10);
    p.memPitch = INT_MAX;

    p.warpSize = 32;
    // A block that is larger than a work-group runs with resumable threads.
    p.maxThreadsPerBlock = 1024;
    for (int axis = 0; axis < 3; axis++) {
        p.maxThreadsDim[axis] = axis < 2 ? 1024 : 64;
        p.maxGridSize[axis] = axis == 0 ? INT_MAX : 65535;
        p.maxTexture3D[axis] = p.maxSurface3D[axis] = 16384;
    }

    // OpenCL does not tell these. Programs divide by them, so they get an ordinary GPU's.
    const bool has_large_units =
        device.is_nvidia && device.architecture % 100 == 0 && device.architecture < 1200;
    p.maxThreadsPerMultiProcessor = has_large_units ? 2048 : 1024;
    p.maxBlocksPerMultiProcessor = has_large_units ? 32 : 16;
    p.regsPerBlock = p.regsPerMultiprocessor = 65536;
    p.memoryClockRate = 5000000;
    p.memoryBusWidth = 256;
    p.singleToDoublePrecisionPerfRatio = 2;

    p.textureAlignment = p.surfaceAlignment = 256;
    p.texturePitchAlignment = 32;
    p.maxTexture1DLinear = 1 << 28;
    p.maxTexture1D = p.maxTexture2D[0] = p.maxTexture2DLinear[0] = p.maxSurface2D[0] = 131072;
    p.maxTexture2D[1] = p.maxTexture2DLinear[1] = p.maxSurface2D[1] = 65536;
    p.maxTexture2DLinear[2] = 1 << 21;
    p.maxSurface1D = p.maxTextureCubemap = p.maxTexture1DLayered[0] = 32768;
    p.maxTexture2DLayered[0] = p.maxTexture2DLayered[1] = 32768;
    p.maxTexture1DLayered[1] = p.maxTexture2DLayered[2] = 2048;

    p.deviceOverlap = p.asyncEngineCount = p.concurrentKernels = device.has_svm;
    p.globalL1CacheSupported = p.localL1CacheSupported = 1;
    p.unifiedAddressing = p.canMapHostMemory = p.hostRegisterSupported = p.managedMemory = 1;
    p.memoryPoolsSupported = p.cooperativeLaunch = 1;
    p.concurrentManagedAccess = device.has_svm_atomics;
    p.canUseHostPointerForRegisteredMem = device.reaches_host_memory;
    return p;
}

static cudaDeviceProp reported_properties(const Device& device) {
    const unsigned architecture = reported_architecture(device);
    cudaDeviceProp properties = device.properties;
    properties.major = static_cast<int>(architecture / 100);
    properties.minor = static_cast<int>(architecture % 100 / 10);
    return properties;
}

static int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
    switch (attribute) {
#define CU2CL_ATTRIBUTE(name, number, property) \
    case name:                                  \
        return static_cast<int>(properties.property);
#include <cu2cl/attributes.def>
#undef CU2CL_ATTRIBUTE
    }
    fail(cudaErrorInvalidValue);
}

static size_t& limit_of(cudaLimit limit) {
    require(unsigned(limit) <= cudaLimitPersistingL2CacheSize, cudaErrorUnsupportedLimit);
    return current_device().limits[limit];
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return call(__func__, [&] { output(properties) = reported_properties(device_at(device)); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return call(__func__, [&] {
        output(value) = attribute_of(reported_properties(device_at(device)), attribute);
    });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return call(__func__, [&] {
        require(flags < 2 * cudaDeviceLmemResizeToMax);
        current_device().flags = flags;
    });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return call(__func__, [&] { output(flags) = current_device().flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return call(__func__, [&] {
        require(limit != cudaLimitPrintfFifoSize || !has_printing_launches(current_device()));
        limit_of(limit) = value;
    });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return call(__func__, [&] { output(value) = limit_of(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return call(__func__, [&] { current_device().cache_preference = preference; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
    return call(__func__, [&] { output(preference) = current_device().cache_preference; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
    return call(__func__, [&] { current_device().banks = banks; });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return call(__func__, [&] { output(banks) = current_device().banks; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return call(__func__, [&] {
        current_device();
        if (least) *least = 0;
        if (greatest) *greatest = 0;
    });
}

// Each device has its own context, and so its own addresses.
cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
    return call(__func__, [&] {
        device_at(device);
        device_at(peer);
        output(can_access) = 0;
    });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr, int device, int peer) {
    return call(__func__, [&] {
        require(&device_at(device) != &device_at(peer), cudaErrorInvalidDevice);
        output(value) = 0;
    });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
    return call(__func__, [] { current_device(); });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
    return call(__func__, [&] {
        fail(&device_at(peer) == &current_device() ? cudaErrorInvalidDevice
                                                   : cudaErrorPeerAccessUnsupported);
    });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return call(__func__, [&] {
        device_at(peer);
        fail(cudaErrorPeerAccessNotEnabled);
    });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return call(__func__, [&] { output(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
    return cudaDeviceSetLimit(limit, value);
}
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
    return cudaDeviceGetLimit(value, limit);
}
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference) {
    return cudaDeviceSetCacheConfig(preference);
}
