// cuBLAS is for the host, but kernels rely on the types that its header brings along.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VERSION 130000
