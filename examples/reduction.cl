// Translated from reduction.cu by cu2cl 0.1.0.

// A reduction over any type and operation. Each instance becomes a kernel of its own.

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

// More depends on these values than this file shows. To change one, translate the CUDA again.
#define CU2CL_RELIES_ON(values) (void)sizeof(struct { char translate_again[(values) ? 1 : -1]; })

float Sum_call(float a, float b) {
    return a + b;
}

int Max_call(int a, int b) {
    return a > b ? a : b;
}

// Leaves one result for each block.
// In CUDA: `reduce<float, Sum, 256>`.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void reduce_float_Sum_256(__global const float* in, __global float* out, int n,
                                   float identity) {
    enum { Threads = 256 };
    CU2CL_RELIES_ON(Threads == 256);

    __local float partial[Threads] __attribute__((aligned(16)));
    int t = get_local_id(0);

    float mine = identity;
    for (int i = get_group_id(0) * Threads + t; i < n; i += get_num_groups(0) * Threads)
        mine = Sum_call(mine, in[i]);
    partial[t] = mine;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (int stride = Threads / 2; stride > 0; stride /= 2) {
        if (t < stride) partial[t] = Sum_call(partial[t], partial[t + stride]);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    if (t == 0) out[get_group_id(0)] = partial[0];
}

// Leaves one result for each block.
// In CUDA: `reduce<int, Max, 128>`.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void reduce_int_Max_128(__global const int* in, __global int* out, int n, int identity) {
    enum { Threads = 128 };
    CU2CL_RELIES_ON(Threads == 128);

    __local int partial[Threads] __attribute__((aligned(16)));
    int t = get_local_id(0);

    int mine = identity;
    for (int i = get_group_id(0) * Threads + t; i < n; i += get_num_groups(0) * Threads)
        mine = Max_call(mine, in[i]);
    partial[t] = mine;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (int stride = Threads / 2; stride > 0; stride /= 2) {
        if (t < stride) partial[t] = Max_call(partial[t], partial[t + stride]);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    if (t == 0) out[get_group_id(0)] = partial[0];
}
