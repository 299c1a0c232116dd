// An OpenCL layer that watches the runtime's calls for what PoCL forgives and other drivers do not.
#include "strict_driver.h"

#include <set>

#include "../layer.h"

StrictDriver strict_driver;

static auto& launched = *new std::set<cl_kernel>;

// Runs the statement, with the call's `first` argument, and then passes the call on.
#define BEFORE(function, statement)                  \
    ours.function = [](auto first, auto... others) { \
        statement;                                   \
        return next->function(first, others...);     \
    }

static void replace_functions() {
    BEFORE(clCreateCommandQueue, strict_driver.queues++);
    BEFORE(clReleaseCommandQueue, strict_driver.queues--);
    BEFORE(clEnqueueSVMMap, strict_driver.mappings++);
    BEFORE(clEnqueueSVMUnmap, strict_driver.unmappings++);
    BEFORE(clEnqueueSVMMemcpy, strict_driver.unflushed_commands++);
    BEFORE(clEnqueueSVMMemFill, strict_driver.unflushed_commands++);
    BEFORE(clFlush, strict_driver.unflushed_commands = 0);
    BEFORE(clReleaseKernel, launched.erase(first));
    ours.clBuildProgram = [](auto... arguments) {
        strict_driver.builds++;
        return strict_driver.fails_builds ? CL_BUILD_PROGRAM_FAILURE
                                          : next->clBuildProgram(arguments...);
    };
    ours.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, auto... others) {
        strict_driver.unflushed_commands++;
        launched.insert(kernel);
        return next->clEnqueueNDRangeKernel(queue, kernel, others...);
    };
    ours.clSetKernelExecInfo = [](cl_kernel kernel, cl_uint key, size_t bytes, const void* list) {
        strict_driver.changed_lists += launched.count(kernel);
        if (bytes / sizeof list > strict_driver.longest_list)
            strict_driver.longest_list = bytes / sizeof list;
        return next->clSetKernelExecInfo(kernel, key, bytes, list);
    };
    ours.clGetEventInfo = [](cl_event event, cl_uint key, size_t bytes, void* value, size_t* size) {
        const cl_int status = next->clGetEventInfo(event, key, bytes, value, size);
        cl_command_type type = 0;
        next->clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
        if (strict_driver.fails_kernels && type == CL_COMMAND_NDRANGE_KERNEL)
            *static_cast<cl_int*>(value) = CL_OUT_OF_RESOURCES;
        return status;
    };
}
