// Translated from dynamic_shared.cu by cu2cl 0.1.0.

// One `extern __shared__` buffer carved into three arrays.

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

typedef float may_alias_float __attribute__((may_alias));

// Each block sorts its keys by counting the smaller ones, and moves their values along.
// Launch with 9 bytes of shared memory for each thread.
// Added arguments: 2 `buffer`, the launch's dynamic shared bytes.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void rank_sort(__global int* keys, __global float* values, __local int* buffer) {
    int n = get_local_size(0);
    __local int* block_keys = buffer;
    __local may_alias_float* block_values = (__local may_alias_float*)&block_keys[n];
    __local uchar* order = (__local uchar*)&block_values[n];

    int t = get_local_id(0), i = get_global_id(0);
    block_keys[t] = keys[i];
    block_values[t] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    int rank = 0;
    for (int j = 0; j < n; j++)
        if (block_keys[j] < block_keys[t] || (block_keys[j] == block_keys[t] && j < t)) rank++;
    order[rank] = t;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    keys[i] = block_keys[order[t]];
    values[i] = block_values[order[t]];
}
