/* What cu2cl's runtime offers beyond CUDA's. `__CU2CL__` tells whether this header exists. */
#ifndef CU2CL_H
#define CU2CL_H
#pragma GCC system_header

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A failure that the device reported after its launch had returned. */
typedef struct cu2clAsyncError {
    cudaError_t error;
    const char* kernel;
    /* The place of the launch; an empty file name if that is not known. */
    const char* file;
    int line;
    const char* message;
} cu2clAsyncError;

/* The list and its strings last until the handler returns. */
typedef void (*cu2clAsyncErrorHandler)(const cu2clAsyncError* errors, size_t count,
                                       void* user_data);

/* The handler runs in the thread whose synchronisation finds the failures. Null removes it. */
cudaError_t cu2clSetAsyncErrorHandler(cu2clAsyncErrorHandler handler, void* user_data);

#ifdef __cplusplus
}
#endif

#endif
