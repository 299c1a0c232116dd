// Smooths a spike through the header that `cu2cl smooth.cu --header smooth.h` writes.
#include <stdio.h>
#include <stdlib.h>

#include "smooth.h"

enum { LENGTH = 7, BLOCK = 4, TAPS = 5 };

static void check(cl_int error, const char* step) {
    if (error == CL_SUCCESS) return;
    fprintf(stderr, "cannot %s: OpenCL error %d\n", step, error);
    exit(1);
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    cl_int error;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error, "create a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    check(error, "create a queue");

    smooth_module module;
    check(smooth_create(&module, context, device), "build the kernel");
    float weights[TAPS] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
    error = clEnqueueWriteBuffer(queue, module.weights, CL_TRUE, 0, sizeof weights, weights, 0,
                                 NULL, NULL);
    check(error, "set the weights");

    float values[LENGTH] = {0, 0, 0, 16, 0, 0, 0};
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &error);
    check(error, "create the input");
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof values, NULL, &error);
    check(error, "create the output");

    cu2cl_launch launch = {.grid = {(LENGTH + BLOCK - 1) / BLOCK},
                           .block = {BLOCK},
                           .shared_bytes = (BLOCK + TAPS - 1) * sizeof(float)};
    smooth_Range range = {.low = 0, .high = 100};
    check(smooth_launch_smooth(&module, queue, launch, in, out, LENGTH, range), "launch");
    error = clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    check(error, "read the output");
    for (int i = 0; i < LENGTH; i++) printf("%g%c", values[i], i + 1 < LENGTH ? ' ' : '\n');

    clReleaseMemObject(out);
    clReleaseMemObject(in);
    smooth_release(&module);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
