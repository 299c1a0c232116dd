// Launches the kernels of kernels/needs.cu that need something of the driver.
#include "needs.h"

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cu2cl_launch launch = {{1}, {2}, 0};
    float zero = 0;
    cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, NULL);
    needs_module module;
    return needs_create(&module, context, device) ||
           needs_launch_count_down(&module, queue, launch, 3) ||
           needs_launch_square(&module, queue, launch, x) || needs_synchronize(&module, queue);
}
