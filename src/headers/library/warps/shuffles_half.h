// Shuffles of `__half` and `__half2`.
#pragma cu2cl provides __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync
#pragma cu2cl needs cuda_fp16
#pragma cu2cl after warps/shuffles.h shared/float16/half.h
#include "shuffles_float16.inc"

SHUFFLES_FLOAT16(__half, __half2, bits_as_half2)
