/* CUDA's vector types. C++ shares the device's definitions; C gets the same layouts here. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__
#pragma GCC system_header

#include "host_defines.h"

#ifdef __cplusplus
extern "C++" {
#include "cu2cl/shared/host/vector_types.h"
}
#else
#define __CU2CL_VECTORS(name, T)                                                           \
    typedef struct name##1 {                                                               \
        T x;                                                                               \
    }                                                                                      \
    name##1;                                                                               \
    typedef struct __align__(2 * sizeof(T)) name##2 {                                      \
        T x, y;                                                                            \
    }                                                                                      \
    name##2;                                                                               \
    typedef struct name##3 {                                                               \
        T x, y, z;                                                                         \
    }                                                                                      \
    name##3;                                                                               \
    typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                 \
        T x, y, z, w;                                                                      \
    }                                                                                      \
    name##4;                                                                               \
    static __inline__ name##1 make_##name##1(T x) { return (name##1){x}; }                 \
    static __inline__ name##2 make_##name##2(T x, T y) { return (name##2){x, y}; }         \
    static __inline__ name##3 make_##name##3(T x, T y, T z) { return (name##3){x, y, z}; } \
    static __inline__ name##4 make_##name##4(T x, T y, T z, T w) { return (name##4){x, y, z, w}; }
__CU2CL_VECTORS(char, signed char)
__CU2CL_VECTORS(uchar, unsigned char)
__CU2CL_VECTORS(short, short)
__CU2CL_VECTORS(ushort, unsigned short)
__CU2CL_VECTORS(int, int)
__CU2CL_VECTORS(uint, unsigned)
__CU2CL_VECTORS(long, long)
__CU2CL_VECTORS(ulong, unsigned long)
__CU2CL_VECTORS(longlong, long long)
__CU2CL_VECTORS(ulonglong, unsigned long long)
__CU2CL_VECTORS(float, float)
__CU2CL_VECTORS(double, double)
#undef __CU2CL_VECTORS
typedef struct dim3 {
    unsigned x, y, z;
} dim3;
#endif

#endif
