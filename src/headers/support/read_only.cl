// Loads of memory that the kernel does not write. On NVIDIA's devices these may pass its stores.

//@ CU2CL_HAS_READ_ONLY
#ifdef __NV_CL_C_VERSION
#define CU2CL_HAS_READ_ONLY_global
#endif

//@ cu2cl_read_only_uchar_$space CU2CL_HAS_READ_ONLY
uchar cu2cl_read_only_uchar_$space(const __$space uchar* address) {
#ifdef CU2CL_HAS_READ_ONLY_$space
    uint value;
    __asm__ volatile("ld.global.nc.u8 %0, [%1];" : "=r"(value) : "l"((ulong)address));
    return value;
#else
    return *address;
#endif
}

//@ cu2cl_read_only_ushort_$space CU2CL_HAS_READ_ONLY
ushort cu2cl_read_only_ushort_$space(const __$space ushort* address) {
#ifdef CU2CL_HAS_READ_ONLY_$space
    ushort value;
    __asm__ volatile("ld.global.nc.u16 %0, [%1];" : "=h"(value) : "l"((ulong)address));
    return value;
#else
    return *address;
#endif
}

//@ cu2cl_read_only_uint_$space CU2CL_HAS_READ_ONLY
uint cu2cl_read_only_uint_$space(const __$space uint* address) {
#ifdef CU2CL_HAS_READ_ONLY_$space
    uint value;
    __asm__ volatile("ld.global.nc.u32 %0, [%1];" : "=r"(value) : "l"((ulong)address));
    return value;
#else
    return *address;
#endif
}

//@ cu2cl_read_only_ulong_$space CU2CL_HAS_READ_ONLY
ulong cu2cl_read_only_ulong_$space(const __$space ulong* address) {
#ifdef CU2CL_HAS_READ_ONLY_$space
    ulong value;
    __asm__ volatile("ld.global.nc.u64 %0, [%1];" : "=l"(value) : "l"((ulong)address));
    return value;
#else
    return *address;
#endif
}

//@ cu2cl_read_only_float_$space CU2CL_HAS_READ_ONLY
float cu2cl_read_only_float_$space(const __$space float* address) {
#ifdef CU2CL_HAS_READ_ONLY_$space
    float value;
    __asm__ volatile("ld.global.nc.f32 %0, [%1];" : "=f"(value) : "l"((ulong)address));
    return value;
#else
    return *address;
#endif
}

//@ cu2cl_read_only_double_$space CU2CL_HAS_READ_ONLY +doubles
double cu2cl_read_only_double_$space(const __$space double* address) {
#ifdef CU2CL_HAS_READ_ONLY_$space
    double value;
    __asm__ volatile("ld.global.nc.f64 %0, [%1];" : "=d"(value) : "l"((ulong)address));
    return value;
#else
    return *address;
#endif
}

//@ cu2cl_read_only_uint4_$space CU2CL_HAS_READ_ONLY
uint4 cu2cl_read_only_uint4_$space(const __$space uint4* address) {
#ifdef CU2CL_HAS_READ_ONLY_$space
    uint x, y, z, w;
    __asm__ volatile("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"((ulong)address));
    return (uint4)(x, y, z, w);
#else
    return *address;
#endif
}

//@ CU2CL_PLAIN_TABLES
// NVIDIA's assembler refuses `cvta.const` if any kernel has a `__constant` parameter, as one here
// does. A host that leaves those kernels out may say so.
#ifndef CU2CL_NO_CONSTANT_PARAMETERS
#define CU2CL_PLAIN_TABLES
#endif

//@ look_up_beside_constants CU2CL_PLAIN_TABLES CU2CL_LOOK_UP

//@ CU2CL_LOOK_UP
// Threads that read different places of a table are quicker through the cache of global memory.
#if defined(__NV_CL_C_VERSION) && !defined(CU2CL_PLAIN_TABLES)
ulong cu2cl_global_address(__constant void* element) {
    ulong address;
    __asm__("cvta.const.u64 %0, %1;" : "=l"(address) : "l"((ulong)element));
    return address;
}
#define CU2CL_LOOK_UP(type, element) (*(__global const type*)cu2cl_global_address(&(element)))
#else
#define CU2CL_LOOK_UP(type, element) (element)
#endif
