// Streams, their ordering and their synchronisation.
#include "streams.h"

#include <algorithm>
#include <cstdio>

#include "bare_launches.h"
#include "memory.h"

namespace cu2cl {
namespace {

bool is_blocking(const Stream& stream) { return !(stream.flags & cudaStreamNonBlocking); }

// Makes `stream` wait for the commands of `other`, of which it already waits for `awaited`.
void follow(Stream& stream, Stream& other, uint64_t& awaited) {
    if (other.serial > std::max(awaited, other.finished_serial)) wait_for(stream, mark(other));
    awaited = other.serial;
}

void order_against_default(Stream& stream) {
    Stream& default_stream = *stream.device.default_stream;
    if (&stream != &default_stream) {
        if (is_blocking(stream)) follow(stream, default_stream, stream.awaited_of_default);
        return;
    }
    for (const SharedStream& other : stream.device.streams) {
        if (other.get() != &stream && is_blocking(*other))
            follow(stream, *other, other->awaited_by_default);
    }
}

// The default stream has waited for others, so their commands are done too.
void settle_awaited(Device& device, const std::vector<std::pair<SharedStream, uint64_t>>& awaited) {
    for (const auto& [stream, serial] : awaited) settle(*stream, serial);
    auto is_spent = [](const SharedStream& stream) {
        return stream->is_destroyed && stream->finished_serial == stream->serial;
    };
    device.streams.erase(std::remove_if(device.streams.begin(), device.streams.end(), is_spent),
                         device.streams.end());
}

SharedStream per_thread_stream(Device& device) {
    static thread_local std::map<Device*, std::weak_ptr<Stream>> streams;
    SharedStream stream = streams[&device].lock();
    if (!stream) streams[&device] = stream = create_stream(device, cudaStreamDefault);
    return stream;
}

bool is_idle(Stream& stream) {
    if (stream.serial == stream.finished_serial) return true;
    release_output(stream.device);
    if (!stream.query || stream.query_serial != stream.serial) {
        stream.query = mark(stream);
        stream.query_serial = stream.serial;
    }
    return cl::is_complete(stream.query);
}

}  // namespace

Stream::Stream(Device& device, unsigned flags) : device(device), flags(flags) {
    const cl::Bits properties[] = {cl::queue_properties, cl::queue_profiling, 0};
    cl::Status status;
    queue = cl::CreateCommandQueueWithProperties(device.context, device.id, properties, &status);
    cl::check(status, "creating a queue");
}

Stream::~Stream() {
    cl::ReleaseCommandQueue(queue);
    if (reports) release(reports);
}

SharedStream create_stream(Device& device, unsigned flags) {
    device.streams.push_back(std::make_shared<Stream>(device, flags));
    return device.streams.back();
}

SharedStream find_stream(cudaStream_t handle) {
    if (!handle || handle == cudaStreamLegacy) return current_device().default_stream;
    if (handle == cudaStreamPerThread) return per_thread_stream(current_device());
    for (Device& device : devices()) {
        for (const SharedStream& stream : device.streams) {
            if (stream.get() == static_cast<void*>(handle) && !stream->is_destroyed) return stream;
        }
    }
    fail(cudaErrorInvalidResourceHandle, "the stream does not exist");
}

void begin_command(Stream& stream) {
    require(!stream.capture, cudaErrorStreamCaptureUnsupported);
    require_healthy(stream.device);
    order_against_default(stream);
    note_command(stream);
    stream.serial++;
}

cl::SharedEvent mark(Stream& stream) {
    cl::Event event;
    cl::check(cl::EnqueueMarkerWithWaitList(stream.queue, 0, nullptr, &event),
              "enqueueing a marker");
    // Another queue may wait only for commands that have been flushed.
    cl::Flush(stream.queue);
    return cl::own(event);
}

void wait_for(Stream& stream, const cl::SharedEvent& event) {
    cl::Event raw = event.get();
    cl::check(cl::EnqueueBarrierWithWaitList(stream.queue, 1, &raw, nullptr),
              "enqueueing a barrier");
}

void hold_output(Stream& stream) {
    Device& device = stream.device;
    if (!device.output_gate) device.output_gate = cl::user_event(device.context);
    wait_for(stream, device.output_gate);
}

void release_output(Device& device) {
    if (!device.output_gate) return;
    std::fflush(stdout);
    cl::SetUserEventStatus(device.output_gate.get(), cl::complete);
    device.output_gate = nullptr;
    device.launches_behind_gate = 0;
}

void drain(Stream& stream) {
    Device& device = stream.device;
    std::vector<std::pair<SharedStream, uint64_t>> awaited;
    if (&stream == device.default_stream.get()) {
        order_against_default(stream);
        for (const SharedStream& other : device.streams)
            awaited.emplace_back(other, other->awaited_by_default);
    }
    return_to_host(stream);
    release_output(device);
    const uint64_t serial = stream.serial;
    cl::Status status;
    {
        Unlocked unlocked;
        status = cl::Finish(stream.queue);
    }
    settle(stream, serial, status);
    settle_awaited(device, awaited);
}

void drain(Device& device) {
    // Other threads may create and destroy streams while this one waits.
    const std::vector<SharedStream> streams = device.streams;
    for (auto stream = streams.rbegin(); stream != streams.rend(); ++stream) {
        if ((*stream)->serial != (*stream)->finished_serial) drain(**stream);
    }
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return call(__func__, [&] {
        require(stream && flags <= cudaStreamNonBlocking);
        *stream = reinterpret_cast<cudaStream_t>(create_stream(current_device(), flags).get());
    });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
    return call(__func__, [&] {
        require(handle > cudaStreamPerThread, cudaErrorInvalidResourceHandle);
        const SharedStream stream = find_stream(handle);
        stream->is_destroyed = true;
        cl::Flush(stream->queue);
        settle_awaited(stream->device, {});
    });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return call(__func__, [&] { output(flags) = find_stream(stream)->flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return call(__func__, [&] {
        find_stream(stream);
        output(priority) = 0;
    });
}

// The one attribute is a hint for the cache.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
    return call(__func__, [&] {
        find_stream(stream);
        require(value && attribute == cudaStreamAttributeAccessPolicyWindow);
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
    return call(__func__, [&] {
        const SharedStream stream = find_stream(handle);
        require(!stream->capture, cudaErrorStreamCaptureUnsupported);
        drain(*stream);
        require_healthy(stream->device);
    });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
    return call(__func__, [&] {
        const SharedStream stream = find_stream(handle);
        const bool is_default = stream == stream->device.default_stream;
        for (const SharedStream& other : stream->device.streams) {
            if (other == stream || (is_default && is_blocking(*other)))
                require(is_idle(*other), cudaErrorNotReady);
        }
        drain(*stream);
        require_healthy(stream->device);
    });
}
