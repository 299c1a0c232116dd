// Shuffles of `__nv_bfloat16` and `__nv_bfloat162`.
#pragma cu2cl provides __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync
#pragma cu2cl needs cuda_bf16
#pragma cu2cl after warps/shuffles.h shared/float16/bfloat16.h
#include "shuffles_float16.inc"

SHUFFLES_FLOAT16(__nv_bfloat16, __nv_bfloat162, bits_as_bfloat162)
