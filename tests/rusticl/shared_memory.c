// Says whether the first device lets a running kernel and the host see each other's writes.
// Rusticl 26.1 on llvmpipe does not.
//
//     cc tests/rusticl/shared_memory.c -lOpenCL -o ask && tools/rusticl ./ask
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

int main(void) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_device_svm_capabilities all = 0;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    if (clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof all, &all, NULL))
        return fputs("no device answers\n", stderr), 1;
    printf("CL_DEVICE_SVM_ATOMICS: %s\n", all & CL_DEVICE_SVM_ATOMICS ? "yes" : "no");
}
