// Memory fences.

[[cu2cl::opencl("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"), cu2cl::fence("block")]]
void __threadfence_block();

#define FENCE(name, scope) [[cu2cl::opencl(name), cu2cl::support(name), cu2cl::fence(scope)]]

FENCE("cu2cl_device_fence", "device") void __threadfence();
FENCE("cu2cl_system_fence", "system") void __threadfence_system();
