/* The host shares the device's definition of `half`. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#pragma GCC system_header

#include "cuda_runtime.h"

#ifdef __cplusplus
extern "C++" {
#include "cu2cl/shared/host/cuda_fp16.h"
}
#endif

#endif
