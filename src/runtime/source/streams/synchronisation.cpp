// The host's waits for streams and devices.
#include <algorithm>

#include "graphs/capture.h"
#include "memory/managed.h"
#include "kernels/modules.h"
#include "kernels/printing.h"

namespace cu2cl {
namespace {

void await_work(Stream& stream) {
    if (may_submit(stream))
        finish_commands(stream);
    else
        wait(*mark(stream));
}

// A wait for the default stream is one for all blocking streams.
std::vector<SharedStream> awaited_with(const SharedStream& stream) {
    if (!stream->is_default()) return {stream};
    std::vector<SharedStream> streams = streams_of(stream->device);
    const auto is_apart = [](const SharedStream& other) { return !other->is_blocking(); };
    streams.erase(std::remove_if(streams.begin(), streams.end(), is_apart), streams.end());
    return streams;
}

SharedStream stream_to_await(cudaStream_t handle) {
    const SharedStream stream = find_stream(handle);
    require_uncaptured(*stream);
    require_safe_beside_captures();
    return stream;
}

}  // namespace

bool is_idle(const Stream& stream) {
    return stream.backlog.empty() && stream.finished_serial == stream.serial;
}

void drain(Stream& stream) {
    await_work(stream);
    collect(stream.device);
}

void drain(Device& device) {
    for (const SharedStream& stream : streams_of(device)) await_work(*stream);
    collect(device);
}

bool collect(Device& device, bool may_wait) {
    // Work that the host waited for may itself have waited for any other stream's.
    for (auto entry = device.streams.begin(); entry != device.streams.end();) {
        Stream& stream = *entry->second;
        poll(stream);
        entry = stream.is_destroyed && is_idle(stream) ? device.streams.erase(entry) : ++entry;
    }
    print_finished_output(device);
    release_retired(device);
    release_unloaded_modules();
    device.memory->trim();
    return return_managed(device, may_wait);
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaDeviceSynchronize() {
    return call(__func__, [] {
        Device& device = current_device();
        require_no_capture(device);
        drain(device);
        require_healthy(device);
    });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
    return call(__func__, [&] {
        const SharedStream stream = stream_to_await(handle);
        for (const SharedStream& awaited : awaited_with(stream)) await_work(*awaited);
        collect(stream->device);
        require_healthy(stream->device);
    });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
    return call(__func__, [&] {
        const SharedStream stream = stream_to_await(handle);
        for (const SharedStream& awaited : awaited_with(stream)) {
            require(awaited->backlog.empty() && has_finished_commands(*awaited), cudaErrorNotReady);
        }
        require(collect(stream->device, false), cudaErrorNotReady);
        require_healthy(stream->device);
    });
}
