/* A launch whose configuration is a struct with a list of attributes. */
#pragma GCC system_header

enum cudaLaunchAttributeID {
    cudaLaunchAttributeIgnore,
    cudaLaunchAttributeCooperative = 2,
    cudaLaunchAttributeClusterDimension = 4,
    cudaLaunchAttributeProgrammaticStreamSerialization = 6,
    cudaLaunchAttributePriority = 8
};

union cudaLaunchAttributeValue {
    int cooperative, programmaticStreamSerializationAllowed, priority;
    struct {
        unsigned x, y, z;
    } clusterDim;
};

struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
};

// OpenCL has no clusters. The other attributes only permit or advise.
template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config,
                                             void (*kernel)(Parameters...),
                                             Arguments&&... arguments) {
    bool is_cooperative = false;
    for (unsigned index = 0; index < config->numAttrs; index++) {
        const cudaLaunchAttribute& attribute = config->attrs[index];
        if (attribute.id == cudaLaunchAttributeClusterDimension) return cudaErrorNotSupported;
        if (attribute.id == cudaLaunchAttributeCooperative)
            is_cooperative = attribute.val.cooperative != 0;
    }
    return [&](Parameters... converted) {
        void* addresses[] = {(void*)&converted..., nullptr};
        if (is_cooperative) {
            return cudaLaunchCooperativeKernel((const void*)kernel, config->gridDim,
                                               config->blockDim, addresses,
                                               config->dynamicSmemBytes, config->stream);
        }
        return cudaLaunchKernel((const void*)kernel, config->gridDim, config->blockDim, addresses,
                                config->dynamicSmemBytes, config->stream);
    }(static_cast<Arguments&&>(arguments)...);
}
