/* The host shares the device's definition of cuRAND's generators. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_
#pragma GCC system_header

#include "cuda_runtime.h"

#ifdef __cplusplus
extern "C++" {
#include "cu2cl/shared/host/curand_kernel.h"
}
#endif

#endif
