// Streams' handles, and the default stream's ordering. Markers and barriers give that, and only
// when work changes streams.
#include "streams/streams.h"

#include <pthread.h>

#include "graphs/capture.h"
#include "memory/memory.h"

namespace cu2cl {
namespace {

// Makes `stream` wait for the operations of `other`, of which it already waits for `awaited`.
void follow(Stream& stream, Stream& other, uint64_t& awaited) {
    if (other.operations > awaited && !is_idle(other)) wait_for(stream, mark(other));
    awaited = other.operations;
}

using ThreadStreams = std::map<Device*, std::weak_ptr<Stream>>;

void destroy_thread_streams(void* erased) {
    call(__func__, [&] {
        const std::unique_ptr<ThreadStreams> streams(static_cast<ThreadStreams*>(erased));
        for (const auto& [device, weak] : *streams) {
            if (const SharedStream stream = weak.lock()) destroy_stream(*stream);
        }
    });
}

// A key, unlike a `thread_local` object, is still there for the main thread's exit handlers.
SharedStream per_thread_stream(Device& device) {
    static const pthread_key_t key = [] {
        pthread_key_t made;
        pthread_key_create(&made, destroy_thread_streams);
        return made;
    }();
    if (!pthread_getspecific(key)) pthread_setspecific(key, new ThreadStreams);
    std::weak_ptr<Stream>& kept = (*static_cast<ThreadStreams*>(pthread_getspecific(key)))[&device];
    SharedStream stream = kept.lock();
    if (!stream || stream->is_destroyed) kept = stream = create_stream(device, cudaStreamDefault);
    return stream;
}

}  // namespace

Stream::Stream(Device& device, unsigned flags)
    : device(device), flags(flags), queue(device.memory->create_queue()) {}

Stream::~Stream() {
    cl::ReleaseCommandQueue(queue);
    for (char* buffer : launch_buffers) {
        if (buffer) release(buffer);
    }
}

SharedStream create_stream(Device& device, unsigned flags) {
    const auto stream = std::make_shared<Stream>(device, flags);
    return device.streams[stream->handle()] = stream;
}

cudaStream_t& null_stream() {
    static thread_local cudaStream_t meaning = cudaStreamLegacy;
    return meaning;
}

SharedStream find_stream(cudaStream_t handle) {
    if (!handle) handle = null_stream();
    if (handle == cudaStreamLegacy) return current_device().default_stream;
    if (handle == cudaStreamPerThread) return per_thread_stream(current_device());
    for (Device& device : devices()) {
        const auto found = device.streams.find(handle);
        if (found == device.streams.end()) continue;
        if (found->second->is_destroyed && !is_in_step_of(*found->second)) break;
        require_healthy(device);
        return found->second;
    }
    fail(cudaErrorInvalidResourceHandle, "the stream does not exist");
}

std::vector<SharedStream> streams_of(const Device& device) {
    std::vector<SharedStream> streams;
    for (const auto& [handle, stream] : device.streams) streams.push_back(stream);
    return streams;
}

void destroy_stream(Stream& stream) {
    leave_capture(stream);
    stream.is_destroyed = true;
    // By this milestone it will be known to be idle, and then be dropped.
    if (!is_idle(stream)) mark(stream);
    for (const SharedStream& other : streams_of(stream.device)) {
        if (!other->is_destroyed) continue;
        poll(*other);
        if (is_idle(*other)) stream.device.streams.erase(other->handle());
    }
}

void begin_operation(Stream& stream) {
    // The operation that the step belongs to was ordered.
    if (is_in_step_of(stream)) return;
    require_uncaptured(stream);
    if (stream.is_default()) {
        for (const auto& [handle, other] : stream.device.streams) {
            if (!other->is_default() && other->is_blocking())
                follow(stream, *other, other->awaited_by_default);
        }
    } else if (stream.is_blocking()) {
        follow(stream, *stream.device.default_stream, stream.awaited_of_default);
    }
    stream.operations++;
}

void run_on(Device& device, Stream& stream, const std::function<void(Stream&)>& operations) {
    if (&device == &stream.device) return operations(stream);
    const SharedStream side = create_stream(device, cudaStreamNonBlocking);
    wait_for(*side, mark(stream));
    operations(*side);
    wait_for(stream, mark(*side));
    destroy_stream(*side);
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return call(__func__, [&] {
        require(stream && flags <= cudaStreamNonBlocking);
        *stream = create_stream(current_device(), flags)->handle();
    });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

// CUDA clamps a priority to the device's range, which here has one value.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
    return call(__func__, [&] {
        require(handle > cudaStreamPerThread, cudaErrorInvalidResourceHandle);
        destroy_stream(*find_stream(handle));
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
