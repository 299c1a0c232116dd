// Translated from early_return.cu by cu2cl 0.1.0.

// CUDA lets a thread return before a barrier. In OpenCL every work-item must reach it.

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

// Replaces each value but a block's first with its difference from the one before.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void differences(__global int* values, int n) {
    bool active = true;
    __local int tile[128] __attribute__((aligned(16)));
    int t = get_local_id(0), i = get_global_id(0);
    if (i >= n) active = false;
    if (active) tile[t] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (!active) return;
    if (t > 0) values[i] = tile[t] - tile[t - 1];
}
