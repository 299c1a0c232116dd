// Loads OpenCL, and turns its failures into CUDA's.
#include <dlfcn.h>

#include "core/errors.h"
#include "core/opencl.h"

namespace cu2cl {
namespace cl {

#define CU2CL_DEFINE(Result, name, ...) Result (*name)(__VA_ARGS__);
CU2CL_OPENCL_FUNCTIONS(CU2CL_DEFINE)
CU2CL_SVM_FUNCTIONS(CU2CL_DEFINE)
CU2CL_SUB_GROUP_FUNCTIONS(CU2CL_DEFINE)
#undef CU2CL_DEFINE

// A preloaded library, such as Oclgrind's, comes before the loader.
void load() {
    void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    const std::string absence = loader ? "" : dlerror();
    const auto find = [&](const char* name, bool is_needed) {
        void* function = dlsym(RTLD_DEFAULT, name);
        if (!function && loader) function = dlsym(loader, name);
        if (function || !is_needed) return function;
        fail_aloud(
            cudaErrorInsufficientDriver,
            loader ? std::string("the OpenCL loader lacks ") + name +
                         "; install one for OpenCL 1.2 or later"
                   : absence +
                         "; install an OpenCL loader (on Debian and Ubuntu, ocl-icd-libopencl1)");
    };
#define CU2CL_FIND(Result, name, ...) \
    name = reinterpret_cast<decltype(name)>(find("cl" #name, is_needed));
    bool is_needed = true;
    CU2CL_OPENCL_FUNCTIONS(CU2CL_FIND)
    is_needed = false;
    CU2CL_SVM_FUNCTIONS(CU2CL_FIND)
    CU2CL_SUB_GROUP_FUNCTIONS(CU2CL_FIND)
#undef CU2CL_FIND
}

bool has_svm_functions() {
#define CU2CL_IS_FOUND(Result, name, ...) name&&
    return CU2CL_SVM_FUNCTIONS(CU2CL_IS_FOUND) true;
#undef CU2CL_IS_FOUND
}

Queue create_queue(Context context, Device device, bool is_timed) {
    Status status;
    const Queue queue =
        CreateCommandQueue(context, device, is_timed ? Bits{queue_profiling} : 0, &status);
    check(status, "creating a queue");
    return queue;
}

IntelFunctions intel_functions(Platform platform) {
    const auto find = [&](auto& function, const char* name) {
        return function = reinterpret_cast<std::decay_t<decltype(function)>>(
                   GetExtensionFunctionAddressForPlatform(platform, name));
    };
    IntelFunctions functions;
    const bool has_all = find(functions.HostMemAlloc, "clHostMemAllocINTEL") &&
                         find(functions.MemFree, "clMemFreeINTEL") &&
                         find(functions.SetKernelArgMemPointer, "clSetKernelArgMemPointerINTEL");
    return has_all ? functions : IntelFunctions{};
}

void check(Status status, const char* doing) {
    if (status == success) return;
    cudaError_t error = cudaErrorUnknown;
    if (status == allocation_failure || status == out_of_host_memory)
        error = cudaErrorMemoryAllocation;
    if (status == out_of_resources || status == invalid_work_group_size)
        error = cudaErrorLaunchOutOfResources;
    fail_aloud(error, "OpenCL error " + std::to_string(status) + " while " + doing);
}

SharedEvent own(Event event) { return SharedEvent(event, ReleaseEvent); }

void wait(const SharedEvent& event) {
    Event raw = event.get();
    // A failure shows in its status.
    WaitForEvents(1, &raw);
}

Status status_of(const SharedEvent& event) {
    Status status = complete;
    const Status asked = GetEventInfo(event.get(), event_status, sizeof status, &status, nullptr);
    return asked == success ? status : asked;
}

bool is_complete(const SharedEvent& event) { return status_of(event) <= complete; }

}  // namespace cl
}  // namespace cu2cl
