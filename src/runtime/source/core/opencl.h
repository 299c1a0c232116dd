// The part of OpenCL that the runtime uses. It is declared here and found at run time, so that
// building a program needs neither OpenCL's headers nor its library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace cu2cl {
namespace cl {

using Status = int32_t;
using Bits = uint64_t;
using Platform = struct OpaquePlatform*;
using Device = struct OpaqueDevice*;
using Context = struct OpaqueContext*;
using Queue = struct OpaqueQueue*;
using Buffer = struct OpaqueBuffer*;
using Program = struct OpaqueProgram*;
using Kernel = struct OpaqueKernel*;
using Event = struct OpaqueEvent*;

enum : Status {
    success = 0,
    complete = 0,
    running = 1,
    allocation_failure = -4,
    out_of_resources = -5,
    out_of_host_memory = -6,
    invalid_work_group_size = -54,
};

// Keys of the `Get…Info` functions.
enum : uint32_t {
    platform_version = 0x0901,
    platform_name = 0x0902,
    device_type = 0x1000,
    device_compute_units = 0x1002,
    device_max_work_group_size = 0x1004,
    device_max_work_item_sizes = 0x1005,
    device_max_allocation = 0x1010,
    device_clock_frequency = 0x100C,
    device_address_bits = 0x100D,
    device_single_fp_config = 0x101B,
    device_cache_size = 0x101E,
    device_global_memory = 0x101F,
    device_constant_memory = 0x1020,
    device_local_memory = 0x1023,
    device_error_correction = 0x1024,
    device_little_endian = 0x1026,
    device_available = 0x1027,
    device_compiler_available = 0x1028,
    device_name = 0x102B,
    driver_version = 0x102D,
    device_version = 0x102F,
    device_extensions = 0x1030,
    device_host_unified_memory = 0x1035,
    device_svm_capabilities = 0x1053,
    program_binary_sizes = 0x1165,
    program_binaries = 0x1166,
    program_build_log = 0x1183,
    kernel_work_group_size = 0x11B0,
    kernel_svm_pointers = 0x11B6,
    event_status = 0x11D3,
    profiling_end = 0x1283,
    kernel_sub_group_size = 0x2033,
    kernel_sub_group_count = 0x2034,
    nvidia_capability_major = 0x4000,
    nvidia_capability_minor = 0x4001,
    intel_host_memory_capabilities = 0x4190,
    kernel_indirect_host_access = 0x4200,
};

enum : Bits {
    type_cpu = 1 << 1,
    type_gpu = 1 << 2,
    type_all = 0xFFFFFFFF,
    svm_coarse_buffers = 1 << 0,
    svm_fine_buffers = 1 << 1,
    svm_fine_system = 1 << 2,
    svm_atomics = 1 << 3,
    queue_profiling = 1 << 1,
    memory_read_write = 1 << 0,
    memory_from_host = 1 << 4,
    memory_fine_grained = 1 << 10,
    memory_svm_atomics = 1 << 11,
    intel_memory_of_any_size = 1 << 23,
    map_read_write = 3,
};

// The last parameters of every command: the events that it waits for, and its own.
#define CU2CL_EVENTS uint32_t, const Event*, Event*

#define CU2CL_OPENCL_FUNCTIONS(F)                                                                  \
    F(Status, GetPlatformIDs, uint32_t, Platform*, uint32_t*)                                      \
    F(Status, GetPlatformInfo, Platform, uint32_t, size_t, void*, size_t*)                         \
    F(Status, GetDeviceIDs, Platform, Bits, uint32_t, Device*, uint32_t*)                          \
    F(Status, GetDeviceInfo, Device, uint32_t, size_t, void*, size_t*)                             \
    F(Context, CreateContext, const intptr_t*, uint32_t, const Device*, void*, void*, Status*)     \
    F(Queue, CreateCommandQueue, Context, Device, Bits, Status*)                                   \
    F(Status, RetainCommandQueue, Queue)                                                           \
    F(Status, ReleaseCommandQueue, Queue)                                                          \
    F(Status, Flush, Queue)                                                                        \
    F(Status, Finish, Queue)                                                                       \
    F(Buffer, CreateBuffer, Context, Bits, size_t, void*, Status*)                                 \
    F(Status, ReleaseMemObject, Buffer)                                                            \
    F(Status, EnqueueReadBuffer, Queue, Buffer, uint32_t, size_t, size_t, void*, CU2CL_EVENTS)     \
    F(Status, EnqueueWriteBuffer, Queue, Buffer, uint32_t, size_t, size_t, const void*,            \
      CU2CL_EVENTS)                                                                                \
    F(Status, EnqueueCopyBuffer, Queue, Buffer, Buffer, size_t, size_t, size_t, CU2CL_EVENTS)      \
    F(Status, EnqueueFillBuffer, Queue, Buffer, const void*, size_t, size_t, size_t, CU2CL_EVENTS) \
    F(void*, EnqueueMapBuffer, Queue, Buffer, uint32_t, Bits, size_t, size_t, CU2CL_EVENTS,        \
      Status*)                                                                                     \
    F(Status, EnqueueUnmapMemObject, Queue, Buffer, void*, CU2CL_EVENTS)                           \
    F(Status, EnqueueMarkerWithWaitList, Queue, CU2CL_EVENTS)                                      \
    F(Status, EnqueueBarrierWithWaitList, Queue, CU2CL_EVENTS)                                     \
    F(Status, EnqueueNDRangeKernel, Queue, Kernel, uint32_t, const size_t*, const size_t*,         \
      const size_t*, CU2CL_EVENTS)                                                                 \
    F(Program, CreateProgramWithSource, Context, uint32_t, const char**, const size_t*, Status*)   \
    F(Program, CreateProgramWithBinary, Context, uint32_t, const Device*, const size_t*,           \
      const char**, Status*, Status*)                                                              \
    F(Status, BuildProgram, Program, uint32_t, const Device*, const char*, void*, void*)           \
    F(Status, GetProgramInfo, Program, uint32_t, size_t, void*, size_t*)                           \
    F(Status, GetProgramBuildInfo, Program, Device, uint32_t, size_t, void*, size_t*)              \
    F(Status, ReleaseProgram, Program)                                                             \
    F(Kernel, CreateKernel, Program, const char*, Status*)                                         \
    F(Status, GetKernelWorkGroupInfo, Kernel, Device, uint32_t, size_t, void*, size_t*)            \
    F(Status, SetKernelArg, Kernel, uint32_t, size_t, const void*)                                 \
    F(Status, ReleaseKernel, Kernel)                                                               \
    F(void*, GetExtensionFunctionAddressForPlatform, Platform, const char*)                        \
    F(Status, WaitForEvents, uint32_t, const Event*)                                               \
    F(Status, GetEventInfo, Event, uint32_t, size_t, void*, size_t*)                               \
    F(Status, GetEventProfilingInfo, Event, uint32_t, size_t, void*, size_t*)                      \
    F(Status, ReleaseEvent, Event)

// Those of OpenCL 2.0, which are null if the loader is older.
#define CU2CL_SVM_FUNCTIONS(F)                                                             \
    F(void*, SVMAlloc, Context, Bits, size_t, uint32_t)                                    \
    F(void, SVMFree, Context, void*)                                                       \
    F(Status, EnqueueSVMMemcpy, Queue, uint32_t, void*, const void*, size_t, CU2CL_EVENTS) \
    F(Status, EnqueueSVMMemFill, Queue, void*, const void*, size_t, size_t, CU2CL_EVENTS)  \
    F(Status, EnqueueSVMMap, Queue, uint32_t, Bits, void*, size_t, CU2CL_EVENTS)           \
    F(Status, EnqueueSVMUnmap, Queue, void*, CU2CL_EVENTS)                                 \
    F(Status, SetKernelArgSVMPointer, Kernel, uint32_t, const void*)                       \
    F(Status, SetKernelExecInfo, Kernel, uint32_t, size_t, const void*)

// And of 2.1.
#define CU2CL_SUB_GROUP_FUNCTIONS(F)                                                               \
    F(Status, GetKernelSubGroupInfo, Kernel, Device, uint32_t, size_t, const void*, size_t, void*, \
      size_t*)

#define CU2CL_DECLARE(Result, name, ...) extern Result (*name)(__VA_ARGS__);
CU2CL_OPENCL_FUNCTIONS(CU2CL_DECLARE)
CU2CL_SVM_FUNCTIONS(CU2CL_DECLARE)
CU2CL_SUB_GROUP_FUNCTIONS(CU2CL_DECLARE)
#undef CU2CL_DECLARE

// Finds the functions above, or fails.
void load();
bool has_svm_functions();

Queue create_queue(Context context, Device device, bool is_timed = true);

// The part of `cl_intel_unified_shared_memory` that allocates on the host.
struct IntelFunctions {
    void* (*HostMemAlloc)(Context, const Bits*, size_t, uint32_t, Status*) = nullptr;
    Status (*MemFree)(Context, void*) = nullptr;
    Status (*SetKernelArgMemPointer)(Kernel, uint32_t, const void*) = nullptr;
};
IntelFunctions intel_functions(Platform platform);

// Fails, with the nearest CUDA error, unless the status is success.
void check(Status status, const char* doing);

using SharedEvent = std::shared_ptr<OpaqueEvent>;
SharedEvent own(Event event);
void wait(const SharedEvent& event);
// Negative if the command failed.
Status status_of(const SharedEvent& event);
bool is_complete(const SharedEvent& event);

// Calls a `Get…Info` function whose answer is text.
template <class Query, class... Keys>
std::string text(Query query, Keys... keys) {
    size_t size = 0;
    query(keys..., 0, nullptr, &size);
    std::string answer(size, '\0');
    query(keys..., size, &answer[0], nullptr);
    return answer.c_str();
}

// Zero if the device does not know the key.
template <class T>
T number(Device device, uint32_t key) {
    T answer{};
    GetDeviceInfo(device, key, sizeof answer, &answer, nullptr);
    return answer;
}

}  // namespace cl
}  // namespace cu2cl
