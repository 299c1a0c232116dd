// Translated from qualifiers.cu by cu2cl 0.1.0.

// Every qualifier of functions and variables.

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

#ifdef __AMDGCN__
#define CU2CL_LAUNCH_BOUNDS(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#else
#define CU2CL_LAUNCH_BOUNDS(threads)
#endif

#define BLOCK 64
#if BLOCK != 64
#error "This code relies on the value of BLOCK: edit the CUDA source and translate it again."
#endif

typedef struct __attribute__((aligned(16))) {
    float value;
    int channel;
} Sample;

// Nothing can write this one, so it stays at file scope.
__constant float offsets[2] = {0.25f, 0.75f};

float square(float x) {
    return x * x;
}

__attribute__((always_inline))
float amplify(Sample sample, __constant float* gain) {
    return *gain * sample.value + offsets[sample.channel];
}

__attribute__((noinline))
float clip(float x, __global int* clipped) {
    if (x <= 1) return x;
    atomic_add(clipped, 1);
    return 1;
}

// Added arguments: 2 `gain`, 4 bytes; 3 `clipped`, 4 bytes; 4 `launches`, 4 bytes.
// At most 64 work-items in a group.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
CU2CL_LAUNCH_BOUNDS(64)
__kernel void power(__global const Sample* restrict samples, __global float* restrict out,
                    __constant float* gain, __global int* clipped, __global int* launches) {
    __local float levels[BLOCK] __attribute__((aligned(16)));
    int t = get_local_id(0);  // With no qualifier, each thread has its own.
    int i = get_group_id(0) * BLOCK + t;
    levels[t] = clip(amplify(samples[i], gain), clipped);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[i] = square(levels[t] - levels[t ^ 1]);
    if (i == 0) (*launches)++;
}
