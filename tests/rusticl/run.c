// Shows a fault of a driver with no cu2cl involved. It runs the kernel `k` of an OpenCL C file in one
// group of 32, with a buffer of zeros and a null pointer, and prints the buffer's first four numbers.
// Each file here says what is due, and what rusticl 26.1 on llvmpipe does.
//
//     cc tests/rusticl/run.c -lOpenCL -o run && tools/rusticl ./run tests/rusticl/null_pointer.cl
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(int count, char** arguments) {
    static char text[1 << 16];
    FILE* file = count == 2 ? fopen(arguments[1], "r") : NULL;
    if (!file || !fread(text, 1, sizeof text - 1, file)) return fputs("usage: run FILE\n", stderr), 2;

    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    const char* source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);

    int values[256] = {0};
    const size_t threads = 32;
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    if (clSetKernelArg(kernel, 0, sizeof out, &out) || clSetKernelArg(kernel, 1, sizeof out, NULL) ||
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &threads, 0, NULL, NULL) ||
        clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL))
        return fputs("the kernel did not build or run\n", stderr), 1;
    printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
}
