// An OpenCL layer that hides doubles and 64-bit atomics, from the host and from the compiler.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <cstring>
#include <string>

static cl_icd_dispatch ours;
static const cl_icd_dispatch* next;
static const char* const hidden[] = {"cl_khr_fp64", "cl_khr_int64_base_atomics"};

extern "C" cl_int clGetLayerInfo(cl_layer_info key, size_t, void* value, size_t* size) {
    if (key != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    if (value) *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
    if (size) *size = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* our_entries,
                              const cl_icd_dispatch** table) {
    next = target;
    ours.clGetDeviceInfo = [](auto device, cl_uint key, size_t bytes, void* value, auto size) {
        const cl_int status = next->clGetDeviceInfo(device, key, bytes, value, size);
        if (status || !value || key != CL_DEVICE_EXTENSIONS) return status;
        for (const char* name : hidden) {
            if (char* found = std::strstr(static_cast<char*>(value), name)) *found = 'x';
        }
        return status;
    };
    ours.clCreateProgramWithSource = [](auto context, cl_uint count, const char** texts,
                                        const size_t* sizes, cl_int* status) {
        std::string source;
        for (const char* name : hidden) source += std::string("#undef ") + name + "\n";
        for (cl_uint i = 0; i < count; i++)
            source.append(texts[i], sizes && sizes[i] ? sizes[i] : std::strlen(texts[i]));
        const char* text = source.c_str();
        return next->clCreateProgramWithSource(context, 1, &text, nullptr, status);
    };
    *our_entries = entries;
    *table = &ours;
    return CL_SUCCESS;
}
