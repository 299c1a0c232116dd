// Memory fences.
#pragma cu2cl provides __threadfence __threadfence_block __threadfence_system

[[cu2cl::opencl("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)")]]
void __threadfence_block();
[[cu2cl::opencl("cu2cl_device_fence"), cu2cl::support("cu2cl_device_fence")]] void __threadfence();

inline void __threadfence_system() { return __threadfence(); }
