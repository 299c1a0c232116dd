/* Marks for NVIDIA's profilers. With no profiler attached they do nothing, there as here. */
#ifndef CU2CL_NVTOOLSEXT_H
#define CU2CL_NVTOOLSEXT_H
#pragma GCC system_header

#include <stdint.h>

struct CUstream_st;
typedef uint64_t nvtxRangeId_t;

static __inline__ void nvtxMarkA(const char* message) {}
static __inline__ int nvtxRangePushA(const char* message) { return 0; }
static __inline__ int nvtxRangePop(void) { return 0; }
static __inline__ nvtxRangeId_t nvtxRangeStartA(const char* message) { return 0; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range) {}
static __inline__ void nvtxNameOsThreadA(uint32_t thread, const char* name) {}
static __inline__ void nvtxNameCudaStreamA(struct CUstream_st* stream, const char* name) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif
