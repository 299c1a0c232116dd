// Calls the kernels of kernels/waits.cu through their header. It is valid as C and as C++.
#include <assert.h>

#include "waits.h"

#define CHECK(call) assert((call) == CL_SUCCESS)

static cl_context context;

static cl_mem zeros(void) {
    int values[4] = {0};
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
}

static void show(cl_command_queue queue, cl_mem buffer) {
    int values[4];
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    waits_module module;
    CHECK(waits_create(&module, context, device));

    cl_mem turns = zeros(), flag = zeros(), ranks = zeros();
    cu2cl_launch one = {{1}, {1}, 0}, pairs = {{1, 2}, {2}, 0}, three = {{3}, {4}, 16};
    CHECK(waits_launch_relay(&module, queue, three, turns));
    show(queue, turns);
    CHECK(waits_launch_await_flag(&module, queue, one, flag));
    CHECK(waits_launch_raise_flag(&module, other, one, flag));
    CHECK(clFlush(other));
    show(queue, flag);
    CHECK(waits_launch_reverse(&module, queue, pairs, ranks));
    show(queue, ranks);
    CHECK(waits_synchronize(&module, queue));

    CHECK(waits_launch_stick(&module, queue, pairs));
    assert(waits_synchronize(&module, queue) != CL_SUCCESS);
    waits_release(&module);
    return 0;
}
