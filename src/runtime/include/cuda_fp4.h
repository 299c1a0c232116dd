/* The host shares the device's definition of the 4-bit floats. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__
#pragma GCC system_header

#include "cuda_runtime.h"

#ifdef __cplusplus
extern "C++" {
#include "cu2cl/shared/host/cuda_fp4.h"
}
#endif

#endif
