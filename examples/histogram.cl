// Translated from histogram.cu by cu2cl 0.1.0.

// Atomics on shared and global memory, and a loop over the whole grid.

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

enum { BINS = 256 };

// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void histogram(__global const uchar* bytes, ulong count, __global uint* totals) {
    __local uint local_[BINS] __attribute__((aligned(16)));  // In OpenCL C, this name is a keyword.
    for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) local_[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    ulong step = (uint)get_num_groups(0) * (uint)get_local_size(0);
    for (ulong i = (uint)get_global_id(0); i < count; i += step) atomic_add(&local_[bytes[i]], 1u);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&totals[bin], local_[bin]);
}
