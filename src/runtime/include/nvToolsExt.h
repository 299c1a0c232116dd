/* Marks for NVIDIA's profilers. With no profiler attached they do nothing, there as here. */
#ifndef CU2CL_NVTOOLSEXT_H
#define CU2CL_NVTOOLSEXT_H
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

struct CUstream_st;
struct CUevent_st;
typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
};
enum {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE
};

typedef struct {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
    } payload;
    int32_t messageType;
    union {
        const char* ascii;
        const wchar_t* unicode;
        nvtxStringHandle_t registered;
    } message;
} nvtxEventAttributes_t;

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

static __inline__ void nvtxMarkA(const char* message) {}
static __inline__ int nvtxRangePushA(const char* message) { return 0; }
static __inline__ int nvtxRangePop(void) { return 0; }
static __inline__ nvtxRangeId_t nvtxRangeStartA(const char* message) { return 0; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range) {}
static __inline__ void nvtxNameOsThreadA(uint32_t thread, const char* name) {}
static __inline__ void nvtxNameCudaStreamA(struct CUstream_st* stream, const char* name) {}
static __inline__ void nvtxNameCudaEventA(struct CUevent_st* event, const char* name) {}
static __inline__ void nvtxNameCudaDeviceA(int device, const char* name) {}
static __inline__ void nvtxNameCategoryA(uint32_t category, const char* name) {}
static __inline__ void nvtxMarkEx(const nvtxEventAttributes_t* event) {}
static __inline__ int nvtxRangePushEx(const nvtxEventAttributes_t* event) { return 0; }
static __inline__ nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) { return 0; }
static __inline__ nvtxDomainHandle_t nvtxDomainCreateA(const char* name) { return 0; }
static __inline__ void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
static __inline__ nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain,
                                                               const char* text) {
    return 0;
}
static __inline__ void nvtxDomainMarkEx(nvtxDomainHandle_t domain,
                                        const nvtxEventAttributes_t* event) {}
static __inline__ int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                            const nvtxEventAttributes_t* event) {
    return 0;
}
static __inline__ int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return 0; }
static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                       const nvtxEventAttributes_t* event) {
    return 0;
}
static __inline__ void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {}

#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif
