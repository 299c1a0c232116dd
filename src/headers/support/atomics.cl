// The atomic operations that OpenCL C 1.2 lacks. NVIDIA's devices have an instruction for each,
// which under contention is many times faster than a loop. Each loop begins by guessing zero, so
// that even its first read is atomic.

//@ CU2CL_PTX_SPACES
#define CU2CL_PTX_global ".global"
#define CU2CL_PTX_local ".shared"

//@ CU2CL_ADDEND cu2cl_flush
// NVIDIA's atomic addition flushes denormal numbers in global memory, whatever the options.
#define CU2CL_ADDEND_global cu2cl_flush
#define CU2CL_ADDEND_local

//@ CU2CL_ADD_FLOAT
// The device's own addition. That of AMD's earlier devices does not reach the host's memory.
#if defined(__AMDGCN__) && __clang_major__ >= 15
#define CU2CL_AMD_DEVICE_SCOPE 4
#define CU2CL_ADD_FLOAT_local(address, value) \
    __hip_atomic_fetch_add(address, value, __ATOMIC_RELAXED, CU2CL_AMD_DEVICE_SCOPE)
#if defined(__gfx942__) || defined(__gfx950__) || defined(__GFX12__)
#define CU2CL_ADD_FLOAT_global CU2CL_ADD_FLOAT_local
#endif
#elif defined(CU2CL_FLOAT_ATOMICS) && defined(__opencl_c_atomic_scope_device)
#ifdef __opencl_c_ext_fp32_local_atomic_add
#define CU2CL_ADD_FLOAT_local(address, value) atomic_fetch_add_explicit( \
    (volatile __local atomic_float*)address, value, memory_order_relaxed, memory_scope_work_group)
#endif
#ifdef __opencl_c_ext_fp32_global_atomic_add
#define CU2CL_ADD_FLOAT_global(address, value) atomic_fetch_add_explicit( \
    (volatile __global atomic_float*)address, value, memory_order_relaxed, memory_scope_device)
#endif
#endif

//@ cu2cl_atomic_add_float_$space CU2CL_PTX_SPACES CU2CL_ADDEND CU2CL_ADD_FLOAT
float cu2cl_atomic_add_float_$space(volatile __$space float* address, float value) {
#ifdef __NV_CL_C_VERSION
    float old;
    __asm__ volatile("atom" CU2CL_PTX_$space ".add.f32 %0, [%1], %2;"
                     : "=f"(old) : "l"((ulong)address), "f"(value) : "memory");
    return old;
#else
#ifdef CU2CL_ADD_FLOAT_$space
    // With such an addend it cannot matter whether the device flushes denormal numbers.
    if (fabs(value) >= 0x1p-100f) return CU2CL_ADD_FLOAT_$space(address, value);
#endif
    uint old = 0, expected;
    do {
        expected = old;
        float sum = CU2CL_ADDEND_$space(as_float(old)) + CU2CL_ADDEND_$space(value);
        uint bits = as_uint(CU2CL_ADDEND_$space(sum));
        old = atomic_cmpxchg((volatile __$space uint*)address, expected, bits);
    } while (old != expected);
    return as_float(old);
#endif
}

//@ cu2cl_atomic_add_double_$space CU2CL_PTX_SPACES +doubles
double cu2cl_atomic_add_double_$space(volatile __$space double* address, double value) {
#ifdef __NV_CL_C_VERSION
    double old;
    __asm__ volatile("atom" CU2CL_PTX_$space ".add.f64 %0, [%1], %2;"
                     : "=d"(old) : "l"((ulong)address), "d"(value) : "memory");
    return old;
#else
    ulong old = 0, expected;
    do {
        expected = old;
        ulong sum = as_ulong(as_double(old) + value);
        old = atom_cmpxchg((volatile __$space ulong*)address, expected, sum);
    } while (old != expected);
    return as_double(old);
#endif
}

//@ cu2cl_atomic_wrapping_inc_$space CU2CL_PTX_SPACES
// Counts up to `limit`, and then from zero.
uint cu2cl_atomic_wrapping_inc_$space(volatile __$space uint* address, uint limit) {
    uint old = 0;
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("atom" CU2CL_PTX_$space ".inc.u32 %0, [%1], %2;"
                     : "=r"(old) : "l"((ulong)address), "r"(limit) : "memory");
#else
    uint expected;
    do {
        expected = old;
        old = atomic_cmpxchg(address, expected, old >= limit ? 0 : old + 1);
    } while (old != expected);
#endif
    return old;
}

//@ cu2cl_atomic_wrapping_dec_$space CU2CL_PTX_SPACES
// Counts down to zero, and then from `limit`.
uint cu2cl_atomic_wrapping_dec_$space(volatile __$space uint* address, uint limit) {
    uint old = 0;
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("atom" CU2CL_PTX_$space ".dec.u32 %0, [%1], %2;"
                     : "=r"(old) : "l"((ulong)address), "r"(limit) : "memory");
#else
    uint expected;
    do {
        expected = old;
        old = atomic_cmpxchg(address, expected, old == 0 || old > limit ? limit : old - 1);
    } while (old != expected);
#endif
    return old;
}

//@ cu2cl_atomic_cmpxchg_ushort_$space
// Swaps one half of the aligned word that holds the address.
ushort cu2cl_atomic_cmpxchg_ushort_$space(volatile __$space ushort* address, ushort expected,
                                          ushort value) {
    uint offset = (size_t)address & 2, shift = 8 * offset;
    volatile __$space uint* word = (volatile __$space uint*)(address - offset / 2);
    uint old = (uint)expected << shift, assumed;
    do {
        assumed = old;
        old = atomic_cmpxchg(word, assumed, assumed ^ (uint)(expected ^ value) << shift);
    } while (old != assumed && (ushort)(old >> shift) == expected);
    return old >> shift;
}
