// An OpenCL layer that makes PoCL pass for an unknown driver without denormal
// numbers, and prints the options of each build.
#include <cstdio>
#include <string>

#include "layer.h"

static void replace_functions() {
  ours.clGetPlatformInfo = [](auto platform, cl_uint key, size_t bytes,
                              void *value, auto size) {
    const cl_int status =
        next->clGetPlatformInfo(platform, key, bytes, value, size);
    if (value && key == CL_PLATFORM_NAME)
      *static_cast<char *>(value) = 'X';
    return status;
  };
  ours.clGetDeviceInfo = [](auto device, cl_uint key, size_t bytes, void *value,
                            auto size) {
    const cl_int status =
        next->clGetDeviceInfo(device, key, bytes, value, size);
    if (value && key == CL_DEVICE_SINGLE_FP_CONFIG)
      *static_cast<cl_device_fp_config *>(value) &= ~CL_FP_DENORM;
    return status;
  };
  ours.clBuildProgram = [](auto program, auto count, auto devices, auto options,
                           auto... others) {
    std::fprintf(stderr, "%s\n", options);
    const std::string flushing = options + std::string(" -cl-denorms-are-zero");
    return next->clBuildProgram(program, count, devices, flushing.c_str(),
                                others...);
  };
}
