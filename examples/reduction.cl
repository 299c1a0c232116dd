// A reduction over any type and operation. Each instance becomes a kernel of its own.

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

float Sum_call_float(float a, float b) {
    return a + b;
}

int Max_call_int(int a, int b) {
    return a > b ? a : b;
}

// Leaves one result for each block.
// In CUDA: `reduce<float, Sum, 256>`.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void reduce_float_Sum_256(__global const float* in, __global float* out, int n,
                                   float identity) {
    __local float partial[256] __attribute__((aligned(16)));
    int t = get_local_id(0);

    float mine = identity;
    for (int i = get_group_id(0) * 256 + t; i < n; i += get_num_groups(0) * 256)
        mine = Sum_call_float(mine, in[i]);
    partial[t] = mine;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (int stride = 256 / 2; stride > 0; stride /= 2) {
        if (t < stride) partial[t] = Sum_call_float(partial[t], partial[t + stride]);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    if (t == 0) out[get_group_id(0)] = partial[0];
}

// Leaves one result for each block.
// In CUDA: `reduce<int, Max, 128>`.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void reduce_int_Max_128(__global const int* in, __global int* out, int n, int identity) {
    __local int partial[128] __attribute__((aligned(16)));
    int t = get_local_id(0);

    int mine = identity;
    for (int i = get_group_id(0) * 128 + t; i < n; i += get_num_groups(0) * 128)
        mine = Max_call_int(mine, in[i]);
    partial[t] = mine;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (int stride = 128 / 2; stride > 0; stride /= 2) {
        if (t < stride) partial[t] = Max_call_int(partial[t], partial[t + stride]);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    if (t == 0) out[get_group_id(0)] = partial[0];
}
