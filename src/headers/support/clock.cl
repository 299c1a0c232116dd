// Time on the device, of which OpenCL C knows nothing.

//@ cu2cl_clock
// The cycle counter of NVIDIA's devices. Elsewhere there is none, so each reading advances a count:
// that measures nothing, but a loop that waits for the clock ends.
long cu2cl_clock(volatile __global uint* readings) {
#ifdef __NV_CL_C_VERSION
    long cycles;
    __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
    return cycles;
#else
    return 64 * (long)atomic_inc(readings);
#endif
}

//@ cu2cl_sleep
// CUDA promises a sleep of between zero and twice the duration.
void cu2cl_sleep(uint nanoseconds) {
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
#endif
}
