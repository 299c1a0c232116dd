#ifndef CU2CL_LAUNCH_H
#define CU2CL_LAUNCH_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#endif

#ifdef _MSC_VER
#define CU2CL_ALIGNED(bytes) __declspec(align(bytes))
#else
#define CU2CL_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif

// What CUDA writes as <<<grid, block, shared_bytes>>>. A y or z that is left at 0 counts as 1.
typedef struct {
    unsigned grid[3];
    unsigned block[3];
    size_t shared_bytes;
} cu2cl_launch;

typedef struct {
    size_t size;
    const void* value;
} cu2cl_argument;

// On a build error, `*program` is left for clGetProgramBuildInfo.
static inline cl_int cu2cl_build(cl_program* program, cl_context context, cl_device_id device,
                                 const char* source, const char* options,
                                 const char* options_with_exact_division) {
    cl_device_fp_config config = 0;
    cl_int error =
        clGetDeviceInfo(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof config, &config, NULL);
    if (error == CL_SUCCESS) *program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    if (error != CL_SUCCESS) return error;
    if (config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) options = options_with_exact_division;
    return clBuildProgram(*program, 1, &device, options, NULL, NULL);
}

// A buffer of `size` bytes that starts with `initial` and goes on with zeros.
static inline cl_int cu2cl_variable(cl_mem* buffer, cl_context context, size_t size,
                                    const char* initial, size_t initial_size) {
    cl_int error;
    void* bytes = calloc(size, 1);
    if (!bytes) return CL_OUT_OF_HOST_MEMORY;
    memcpy(bytes, initial, initial_size);
    *buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, bytes, &error);
    free(bytes);
    return error;
}

// Makes `*kernel` at its first launch, since a device may lack what another kernel needs.
static inline cl_int cu2cl_enqueue(cl_command_queue queue, cl_program program, cl_kernel* kernel,
                                   const char* name, const cu2cl_launch* launch, size_t max_block,
                                   cl_uint count, const cu2cl_argument* arguments) {
    cl_int error = CL_SUCCESS;
    size_t global[3], local[3], threads = 1;
    if (launch->grid[0] == 0) return CL_INVALID_GLOBAL_WORK_SIZE;
    if (launch->block[0] == 0) return CL_INVALID_WORK_GROUP_SIZE;
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = launch->block[axis] ? launch->block[axis] : 1;
        global[axis] = local[axis] * (launch->grid[axis] ? launch->grid[axis] : 1);
        threads *= local[axis];
        if (threads > max_block) return CL_INVALID_WORK_GROUP_SIZE;
    }
    if (!*kernel) *kernel = clCreateKernel(program, name, &error);
    for (cl_uint index = 0; index < count && error == CL_SUCCESS; index++)
        error = clSetKernelArg(*kernel, index, arguments[index].size, arguments[index].value);
    if (error != CL_SUCCESS) return error;
    return clEnqueueNDRangeKernel(queue, *kernel, 3, NULL, global, local, 0, NULL, NULL);
}

#endif
