// Kernels' attributes and occupancy.
#include "kernels/forms.h"

namespace cu2cl {

static Kernel& kernel_of(const void* stub) {
    const Symbol symbol = find_kernel(stub);
    return load_kernel(load(*symbol.module, current_device()), symbol.index);
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
    return call(__func__, [&] {
        const Kernel& kernel = kernel_of(stub);
        const cudaDeviceProp& device = current_device().properties;
        output(attributes) = {};
        attributes->sharedSizeBytes = kernel.description->shared_bytes;
        attributes->maxThreadsPerBlock = static_cast<int>(kernel.max_block);
        attributes->maxDynamicSharedSizeBytes = static_cast<int>(kernel.max_dynamic_shared);
        attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
        const Translation& code = *load(*find_kernel(stub).module, current_device()).translation;
        attributes->ptxVersion = static_cast<int>(code.arch / 10);
        attributes->binaryVersion = static_cast<int>(reported_architecture(current_device()) / 10);
        // OpenCL does not tell; this many never limit the occupancy.
        attributes->numRegs = device.regsPerMultiprocessor / device.maxThreadsPerMultiProcessor;
    });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
    return call(__func__, [&] {
        Kernel& kernel = kernel_of(stub);
        if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return;
        require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0);
        require(kernel.description->shared_bytes + value <=
                current_device().properties.sharedMemPerBlockOptin);
        kernel.max_dynamic_shared = value;
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* stub, cudaFuncCache) {
    return call(__func__, [&] { find_kernel(stub); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* stub, cudaSharedMemConfig) {
    return call(__func__, [&] { find_kernel(stub); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub,
                                                          int block_size, size_t shared_bytes) {
    return call(__func__, [&] {
        require(block_size > 0);
        output(blocks) =
            static_cast<int>(resident_blocks(kernel_of(stub), block_size, shared_bytes));
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub,
                                                                   int block_size,
                                                                   size_t shared_bytes, unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, stub, block_size, shared_bytes);
}
