/* There is no cuBLAS for OpenCL, but many programs reach its header through a common one of their
   own, and at most make a handle. Those build and run. A function that computes is only declared,
   so a file that calls one compiles, and the linker names it if the program needs it. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_
#pragma GCC system_header

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "library_types.h"

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VERSION 130000

typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
    CUBLAS_STATUS_SUCCESS,
    CUBLAS_STATUS_NOT_INITIALIZED,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR,
    CUBLAS_STATUS_NOT_SUPPORTED,
    CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 } cublasGemmAlgo_t;

typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH
} cublasMath_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

/* A handle has no state, as nothing can be computed with it. */
static inline cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    *handle = (cublasHandle_t)sizeof *handle;
    return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    return handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

#define __CU2CL_SETTING(name, ...)                                             \
    static inline cublasStatus_t name(cublasHandle_t handle, __VA_ARGS__) {    \
        return handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED; \
    }

__CU2CL_SETTING(cublasSetStream, cudaStream_t stream)
__CU2CL_SETTING(cublasSetMathMode, cublasMath_t mode)
__CU2CL_SETTING(cublasSetPointerMode, cublasPointerMode_t mode)
__CU2CL_SETTING(cublasSetWorkspace, void* workspace, size_t size)

static inline const char* cublasGetStatusString(cublasStatus_t status) {
    return status == CUBLAS_STATUS_SUCCESS ? "success" : "there is no cuBLAS for OpenCL";
}

/* Each takes any arguments, and its symbol tells the reader of the linker's message why. */
#ifdef __cplusplus
#define __CU2CL_ABSENT(name) cublasStatus_t name(...) __asm__(#name "_has_no_OpenCL_version");
#else
#define __CU2CL_ABSENT(name) cublasStatus_t name() __asm__(#name "_has_no_OpenCL_version");
#endif

#define __CU2CL_EACH_PRECISION(operation) \
    __CU2CL_ABSENT(cublasS##operation)    \
    __CU2CL_ABSENT(cublasD##operation)    \
    __CU2CL_ABSENT(cublasC##operation)    \
    __CU2CL_ABSENT(cublasZ##operation)

__CU2CL_EACH_PRECISION(asum)
__CU2CL_EACH_PRECISION(axpy)
__CU2CL_EACH_PRECISION(copy)
__CU2CL_EACH_PRECISION(dot)
__CU2CL_EACH_PRECISION(geam)
__CU2CL_EACH_PRECISION(gemm)
__CU2CL_EACH_PRECISION(gemmBatched)
__CU2CL_EACH_PRECISION(gemmStridedBatched)
__CU2CL_EACH_PRECISION(gemv)
__CU2CL_EACH_PRECISION(ger)
__CU2CL_EACH_PRECISION(nrm2)
__CU2CL_EACH_PRECISION(scal)
__CU2CL_EACH_PRECISION(syrk)
__CU2CL_EACH_PRECISION(trsm)
__CU2CL_EACH_PRECISION(trsmBatched)
__CU2CL_ABSENT(cublasHgemm)
__CU2CL_ABSENT(cublasGemmEx)
__CU2CL_ABSENT(cublasGemmBatchedEx)
__CU2CL_ABSENT(cublasGemmStridedBatchedEx)

#endif
