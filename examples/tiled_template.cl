// Translated from tiled_template.cu by cu2cl 0.1.0.

// A template's arguments keep their names. Each thread computes TM rows of one column of the product.

// ---- Declarations for the support code, which is at the end -------------------------------------

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

#ifdef __AMDGCN__
#define CU2CL_LAUNCH_BOUNDS(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#else
#define CU2CL_LAUNCH_BOUNDS(threads)
#endif

// More depends on these values than this file shows. To change one, translate the CUDA again.
#define CU2CL_RELIES_ON(values) (void)sizeof(struct { char translate_again[(values) ? 1 : -1]; })

void cu2cl_join(void);

// ---- tiled_template.cu --------------------------------------------------------------------------

// In CUDA: `multiply<64, 64, 8, 8>`.
// At most 512 work-items in a group.
// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
CU2CL_LAUNCH_BOUNDS(512)
__kernel void multiply_64_64_8_8(__global const float* a, __global const float* b,
                                 __global float* product, int n) {
    enum { BM = 64, BN = 64, BK = 8, TM = 8 };
    CU2CL_RELIES_ON(BM == 64 && BN == 64 && BK == 8 && TM == 8);

    __local float a_tile[BM][BK] __attribute__((aligned(16)));
    __local float b_tile[BK][BN] __attribute__((aligned(16)));
    int t = get_local_id(0), row = t / BN * TM, column = t % BN;
    a += (uint)get_group_id(1) * BM * n;
    b += (uint)get_group_id(0) * BN;
    product += (uint)get_group_id(1) * BM * n + (uint)get_group_id(0) * BN;

    float sums[TM] = {0};
    for (int start = 0; start < n; start += BK) {
        a_tile[t / BK][t % BK] = a[t / BK * n + t % BK];
        b_tile[t / BN][column] = b[t / BN * n + column];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        a += BK;
        b += BK * n;

        for (int k = 0; k < BK; k++)
            for (int i = 0; i < TM; i++) sums[i] += a_tile[row + i][k] * b_tile[k][column];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    cu2cl_join();
    for (int i = 0; i < TM; i++) product[(row + i) * n + column] = sums[i];
}

// ---- Support code: what CUDA has and OpenCL C lacks ---------------------------------------------

// PoCL 3.1 may take wrong branches after barriers that a group can skip, unless another follows.
void cu2cl_join(void) {
#ifdef POCL_DEVICE_ADDRESS_BITS
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
