// The block's barrier. CUDA's orders global memory as well as shared.

[[cu2cl::collective("barrier"), cu2cl::opencl("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)")]]
void __syncthreads();
