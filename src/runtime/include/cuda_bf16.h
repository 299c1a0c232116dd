/* The host shares the device's definition of `bfloat16`. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#pragma GCC system_header

#include "cuda_runtime.h"

#ifdef __cplusplus
extern "C++" {
#include "cu2cl/shared/host/cuda_bf16.h"
}
#endif

#endif
