// The entry points of an OpenCL layer, which stands between a program and its driver.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

static cl_icd_dispatch ours;
static const cl_icd_dispatch* next;

// Sets those of `ours` that the layer replaces.
static void replace_functions();

extern "C" cl_int clGetLayerInfo(cl_layer_info key, size_t, void* value, size_t* size) {
    if (key != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    if (value) *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
    if (size) *size = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* our_entries,
                              const cl_icd_dispatch** table) {
    next = target;
    replace_functions();
    const cl_uint own = sizeof ours / sizeof(void*);
    *our_entries = entries < own ? entries : own;
    *table = &ours;
    return CL_SUCCESS;
}
