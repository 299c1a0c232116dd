// Translated from vector_add.cu by cu2cl 0.1.0.

// Adds two vectors. The host code is left out of the translation.

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

__kernel void vector_add(__global const float* a, __global const float* b, __global float* sum,
                         int n) {
    int i = get_global_id(0);
    if (i < n) sum[i] = a[i] + b[i];
}
