/* As in cublas_v2.h, a program may make a handle, and the linker names any other function. */
#ifndef CU2CL_CUBLASLT_H
#define CU2CL_CUBLASLT_H
#pragma GCC system_header

#include "cublas_v2.h"

typedef struct cublasLtContext* cublasLtHandle_t;
typedef struct cublasLtMatmulDescOpaque_t* cublasLtMatmulDesc_t;
typedef struct cublasLtMatmulPreferenceOpaque_t* cublasLtMatmulPreference_t;
typedef struct cublasLtMatrixLayoutOpaque_t* cublasLtMatrixLayout_t;

typedef struct {
    struct cublasLtMatmulAlgo_t {
        unsigned long long data[8];
    } algo;
    size_t workspaceSize;
} cublasLtMatmulHeuristicResult_t;

/* No function that reads these exists, so their values are free. */
typedef enum {
    CUBLASLT_EPILOGUE_DEFAULT,
    CUBLASLT_EPILOGUE_RELU,
    CUBLASLT_EPILOGUE_BIAS,
    CUBLASLT_EPILOGUE_RELU_BIAS,
    CUBLASLT_EPILOGUE_GELU,
    CUBLASLT_EPILOGUE_GELU_BIAS,
    CUBLASLT_EPILOGUE_GELU_AUX,
    CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
    CUBLASLT_EPILOGUE_DGELU,
    CUBLASLT_EPILOGUE_BGRADB
} cublasLtEpilogue_t;

enum {
    CUBLASLT_MATMUL_DESC_SCALE_TYPE,
    CUBLASLT_MATMUL_DESC_TRANSA,
    CUBLASLT_MATMUL_DESC_TRANSB,
    CUBLASLT_MATMUL_DESC_EPILOGUE,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
    CUBLASLT_MATMUL_DESC_BIAS_POINTER,
    CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE,
    CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
    CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
    CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
};

static inline cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
    return cublasCreate((cublasHandle_t*)handle);
}

static inline cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
    return cublasDestroy((cublasHandle_t)handle);
}

#define __CU2CL_DESCRIPTOR(name)  \
    __CU2CL_ABSENT(name##Create)  \
    __CU2CL_ABSENT(name##Destroy) \
    __CU2CL_ABSENT(name##SetAttribute)

__CU2CL_DESCRIPTOR(cublasLtMatmulDesc)
__CU2CL_DESCRIPTOR(cublasLtMatmulPreference)
__CU2CL_DESCRIPTOR(cublasLtMatrixLayout)
__CU2CL_ABSENT(cublasLtMatmul)
__CU2CL_ABSENT(cublasLtMatmulAlgoGetHeuristic)

#endif
