// Stopping a work-item that has failed an assertion.

//@ cu2cl_exit
// Only NVIDIA's devices can end a work-item from anywhere. On others its callers return.
void cu2cl_exit(void) {
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("exit;" : : : "memory");
#endif
}

//@ cu2cl_must_stop
bool cu2cl_must_stop(__global const uint* failure) {
#ifdef __NV_CL_C_VERSION
    return false;
#else
    return *failure != 0;
#endif
}
