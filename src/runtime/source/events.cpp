// Events are markers in a stream, timed by the queue's profiling.
#include <map>

#include "memory.h"
#include "streams.h"

struct CUevent_st {
    cu2cl::Device* device;
    unsigned flags;
    // Null until it is first recorded.
    cu2cl::cl::SharedEvent marker;
    std::weak_ptr<cu2cl::Stream> stream;
    uint64_t serial;
    // The graph that its stream was capturing when it was last recorded.
    cudaGraph_t capture = nullptr;
};

namespace cu2cl {
namespace {

std::map<cudaEvent_t, std::unique_ptr<CUevent_st>>& events() {
    static auto* const live = new std::map<cudaEvent_t, std::unique_ptr<CUevent_st>>;
    return *live;
}

CUevent_st& find_event(cudaEvent_t handle) {
    require(events().count(handle), cudaErrorInvalidResourceHandle);
    return *handle;
}

// Takes a copy, as another thread may record or destroy the event while this one waits.
void synchronize(CUevent_st event) {
    if (!event.marker) return;
    release_output(*event.device);
    {
        Unlocked unlocked;
        cl::wait(event.marker);
    }
    if (const SharedStream stream = event.stream.lock()) {
        if (stream->serial == event.serial || is_lent(*event.device))
            drain(*stream);
        else
            settle(*stream, event.serial);
    }
    require_healthy(*event.device);
}

uint64_t nanoseconds(const CUevent_st& event) {
    require(event.marker && !(event.flags & cudaEventDisableTiming),
            cudaErrorInvalidResourceHandle);
    release_output(*event.device);
    require(cl::is_complete(event.marker), cudaErrorNotReady);
    uint64_t time = 0;
    cl::check(cl::GetEventProfilingInfo(event.marker.get(), cl::profiling_end, sizeof time, &time,
                                        nullptr),
              "reading an event's time");
    return time;
}

}  // namespace
}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return call(__func__, [&] {
        require(event && flags < 2 * cudaEventInterprocess);
        *event = new CUevent_st{&current_device(), flags, nullptr, {}, 0};
        events()[*event].reset(*event);
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call(__func__, [&] { require(events().erase(event), cudaErrorInvalidResourceHandle); });
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream_handle) {
    return call(__func__, [&] {
        CUevent_st& event = find_event(handle);
        const SharedStream stream = find_stream(stream_handle);
        require(event.device == &stream->device, cudaErrorInvalidResourceHandle);
        event.capture = stream->capture;
        event.marker = nullptr;
        if (event.capture) return;
        begin_command(*stream);
        event.marker = mark(*stream);
        event.stream = stream;
        event.serial = stream->serial;
    });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
    return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call(__func__, [&] { synchronize(find_event(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
    return call(__func__, [&] {
        const CUevent_st& event = find_event(handle);
        release_output(*event.device);
        require(!event.marker || cl::is_complete(event.marker), cudaErrorNotReady);
        synchronize(event);
    });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return call(__func__, [&] {
        const auto elapsed =
            static_cast<int64_t>(nanoseconds(find_event(end)) - nanoseconds(find_event(start)));
        output(milliseconds) = static_cast<float>(elapsed * 1e-6);
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t handle, unsigned) {
    return call(__func__, [&] {
        const CUevent_st& event = find_event(handle);
        const SharedStream stream = find_stream(stream_handle);
        // A graph runs in the order of its capture, so the stream only has to join it.
        if (is_being_captured(*event.device, event.capture)) stream->capture = event.capture;
        if (!event.marker) return;
        // A queue cannot wait for an event of another context, so the host does.
        if (event.device != &stream->device) return synchronize(event);
        begin_command(*stream);
        wait_for(*stream, event.marker);
    });
}
