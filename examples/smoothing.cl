// Translated from smoothing.cu by cu2cl 0.1.0.

// A filter whose weights the host writes to constant memory.

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

#define RADIUS 3
#if RADIUS != 3
#error "This code relies on the value of RADIUS: edit the CUDA source and translate it again."
#endif

float weigh(__local const float* window, __constant float* weights) {
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += weights[k] * window[k];
    return sum;
}

// One block smooths one tile; `in` is padded at both ends.
// Added arguments: 3 `tile`, the launch's dynamic shared bytes; 4 `weights`, 28 bytes.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void smooth(__global const float* in, __global float* out, int width, __local float* tile,
                     __constant float* weights) {
    int t = get_local_id(0), start = get_group_id(0) * width;
    for (int i = t; i < width + 2 * RADIUS; i += width) tile[i] = in[start + i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[start + t] = weigh(tile + t, weights);
}
