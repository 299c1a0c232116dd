// Translated from matrix_multiply.cu by cu2cl 0.1.0.

// Tiled matrix multiplication. `n` is a multiple of the tile's side.

// ---- Declarations for the support code, which is at the end -------------------------------------

#ifdef __AMDGCN__  // AMD's compiler would allow only 256 work-items in a group.
#define __kernel kernel __attribute__((amdgpu_flat_work_group_size(1, 1024)))
#endif

void cu2cl_join(void);

// ---- matrix_multiply.cu -------------------------------------------------------------------------

#define TILE 16
#if TILE != 16
#error "This code relies on the value of TILE: edit the CUDA source and translate it again."
#endif

// On PoCL 6 and later, set POCL_WORK_GROUP_METHOD=cbs.
__kernel void multiply(__global const float* a, __global const float* b, __global float* product,
                       int n) {
    __local float a_tile[TILE][TILE] __attribute__((aligned(16)));
    __local float b_tile[TILE][TILE] __attribute__((aligned(16)));
    int tx = get_local_id(0), ty = get_local_id(1);
    int row = get_group_id(1) * TILE + ty;
    int column = get_group_id(0) * TILE + tx;

    float sum = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        a_tile[ty][tx] = a[row * n + start + tx];
        b_tile[ty][tx] = b[(start + ty) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        #pragma unroll
        for (int k = 0; k < TILE; k++) sum += a_tile[ty][k] * b_tile[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    cu2cl_join();
    product[row * n + column] = sum;
}

// ---- Support code: what CUDA has and OpenCL C lacks ---------------------------------------------

// PoCL 3.1 may take wrong branches after barriers that a group can skip, unless another follows.
void cu2cl_join(void) {
#ifdef POCL_DEVICE_ADDRESS_BITS
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
