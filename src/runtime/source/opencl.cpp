// Loads OpenCL, and turns its failures into CUDA's.
#include <dlfcn.h>

#include "errors.h"
#include "opencl.h"

namespace cu2cl {
namespace cl {

#define CU2CL_DEFINE(Result, name, ...) Result (*name)(__VA_ARGS__);
CU2CL_OPENCL_FUNCTIONS(CU2CL_DEFINE)
#undef CU2CL_DEFINE

static void* find(void* loader, const char* name) {
    if (void* function = dlsym(loader, name)) return function;
    fail_aloud(cudaErrorInsufficientDriver, std::string("the OpenCL loader lacks ") + name +
                                                "; install one for OpenCL 2.0 or later");
}

void load() {
    void* loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!loader) {
        fail_aloud(cudaErrorInsufficientDriver,
                   std::string(dlerror()) +
                       "; install an OpenCL loader (on Debian and Ubuntu, ocl-icd-libopencl1)");
    }
#define CU2CL_FIND(Result, name, ...) \
    name = reinterpret_cast<decltype(name)>(find(loader, "cl" #name));
    CU2CL_OPENCL_FUNCTIONS(CU2CL_FIND)
#undef CU2CL_FIND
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

SharedEvent user_event(Context context) {
    Status status;
    Event event = CreateUserEvent(context, &status);
    check(status, "creating an event");
    return own(event);
}

void wait(const SharedEvent& event) {
    Event raw = event.get();
    // A failure shows when the queue is finished, where its launches are known.
    WaitForEvents(1, &raw);
}

bool is_complete(const SharedEvent& event) {
    Status status = complete;
    GetEventInfo(event.get(), event_status, sizeof status, &status, nullptr);
    return status <= complete;
}

}  // namespace cl
}  // namespace cu2cl
