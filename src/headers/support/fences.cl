// Memory between work-groups. The `mem_fence` of OpenCL C 1.2 need cover only one, and PoCL's does
// nothing. Other compilers have a wider fence if the host builds this file as version 2.0 or 3.0.

//@ CU2CL_HAS_DEVICE_SCOPE
// A host defines `CU2CL_DEVICE_FENCES` for a compiler that has them and does not say so.
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_scope_device) || \
    (__OPENCL_C_VERSION__ >= 300 && defined(CU2CL_DEVICE_FENCES))
#define CU2CL_HAS_DEVICE_SCOPE
#endif

//@ cu2cl_device_fence CU2CL_HAS_DEVICE_SCOPE
// Orders this work-item's accesses for all others.
void cu2cl_device_fence(void) {
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("membar.gl;" : : : "memory");
#elif defined(__AMDGCN__)
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
#elif defined(__x86_64__) || defined(__aarch64__)
    __sync_synchronize();
#elif defined(CU2CL_HAS_DEVICE_SCOPE) && (__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_order_seq_cst))
    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
#elif defined(CU2CL_HAS_DEVICE_SCOPE)
    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
#else
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

//@ cu2cl_system_fence cu2cl_device_fence
// Orders this work-item's accesses for the host too.
void cu2cl_system_fence(void) {
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("membar.sys;" : : : "memory");
#elif defined(__AMDGCN__)
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
#else
    cu2cl_device_fence();
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_scope_all_devices)
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_all_svm_devices);
#endif
#endif
}

//@ CU2CL_PUBLISH cu2cl_device_fence
// Only some compilers keep `volatile` memory out of a work-group's own cache.
#if defined(__NV_CL_C_VERSION) || defined(__AMDGCN__) || defined(__x86_64__) || defined(__aarch64__)
#define CU2CL_PUBLISH() (void)0
#else
#define CU2CL_PUBLISH() cu2cl_device_fence()
#endif

//@ CU2CL_FRESH CU2CL_PUBLISH
#define CU2CL_FRESH(pointer) (CU2CL_PUBLISH(), pointer)
