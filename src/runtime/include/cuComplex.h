/* The host shares the device's definition of complex numbers. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_
#pragma GCC system_header

#include "cuda_runtime.h"

#ifdef __cplusplus
extern "C++" {
#include "cu2cl/shared/host/cuComplex.h"
}
#endif

#endif
