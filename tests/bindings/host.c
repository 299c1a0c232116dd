// Calls the kernels of kernels/contract.cu through their header. It is valid as C and as C++.
#include <assert.h>
#include <stdio.h>

#include "contract.h"

#define CHECK(call) assert((call) == CL_SUCCESS)

static cl_command_queue queue;

static void fetch(cl_mem buffer, void* values, size_t size) {
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, values, 0, NULL, NULL));
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    contract_module module;
    CHECK(contract_create(&module, context, device));
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, 5 * sizeof(double), NULL, NULL);
    cu2cl_launch one = {{1}, {1}, 0};

    contract_Empty empty = {{0}};
    contract_Mixed mixed = {4, 0.5, {0, 0, 20}, {0, 300}, 1};
    contract_Wide wide = {10, {0}, 7};
    contract_Packed packed = {1, 99};
    contract_Either either = {0x0100 * 42};
    CHECK(contract_launch_values(&module, queue, one, out, empty, mixed, wide, packed, either, 1, 8));
    double reals[5];
    fetch(out, reals, sizeof reals);
    printf("values %g %g %g %g %g\n", reals[0], reals[1], reals[2], reals[3], reals[4]);

    int integers[2] = {10, 20};
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof integers, integers, NULL);
    contract_View view = {2, 0};
    CHECK(contract_launch_match(&module, queue, one, out, NULL, 1, 2, 3));
    CHECK(contract_launch_sum(&module, queue, one, view, out, data));
    fetch(out, integers, sizeof(int));
    printf("pointers %d\n", integers[0]);

    cu2cl_launch shaped = {{2, 3, 4}, {4, 2}, 8}, crowded = {{1}, {3, 3}, 8}, none = {{0}, {1}, 8};
    CHECK(contract_launch_shape(&module, queue, shaped, out));
    assert(contract_launch_shape(&module, queue, crowded, out) == CL_INVALID_WORK_GROUP_SIZE);
    assert(contract_launch_shape(&module, queue, none, out) == CL_INVALID_GLOBAL_WORK_SIZE);
    cu2cl_launch tall = {{1, 65536}, {1}, 8};
    assert(contract_launch_shape(&module, queue, tall, out) == CL_INVALID_GLOBAL_WORK_SIZE);
    fetch(out, integers, sizeof integers);
    printf("shape %d %d\n", integers[0], integers[1]);

    CHECK(contract_launch_advance(&module, queue, one));
    fetch(module.total, integers, sizeof(int));
    printf("total %d\n", integers[0]);

    cu2cl_launch greedy = {{1}, {1}, (size_t)1 << 40};
    assert(contract_launch_shape(&module, queue, greedy, out) == CL_OUT_OF_RESOURCES);

    CHECK(contract_launch_insist(&module, queue, one, 0));
    assert(contract_synchronize(&module, queue) != CL_SUCCESS);
    CHECK(contract_launch_insist(&module, queue, one, 1));
    CHECK(contract_synchronize(&module, queue));
    CHECK(contract_launch_give_up(&module, queue, one));
    contract_release(&module);
    return 0;
}
