// Host functions in a stream. A thread of ours waits for the stream's earlier work, runs the
// function, and then completes the event that the stream's later work waits for.
#include <functional>
#include <thread>

#include "memory.h"
#include "streams.h"

namespace cu2cl {
namespace {

struct Callback {
    cl::SharedEvent ready, done;
    uint64_t serial;
    std::function<void(cudaError_t)> run;
};

// Each stream that has callbacks to run has a thread, which ends when they do.
std::map<Stream*, std::deque<Callback>>& waiting_callbacks() {
    static auto* const waiting = new std::map<Stream*, std::deque<Callback>>;
    return *waiting;
}

void run_callbacks(SharedStream stream) {
    call(__func__, [&] {
        std::deque<Callback>& waiting = waiting_callbacks()[stream.get()];
        for (; !waiting.empty(); waiting.pop_front()) {
            const Callback& callback = waiting.front();
            {
                Unlocked unlocked;
                cl::wait(callback.ready);
            }
            settle(*stream, callback.serial);
            const cudaError_t status = stream->device.fatal_error;
            {
                Unlocked unlocked;
                callback.run(status);
            }
            cl::SetUserEventStatus(callback.done.get(), cl::complete);
        }
        waiting_callbacks().erase(stream.get());
        stream = nullptr;
    });
}

void enqueue_callback(cudaStream_t handle, std::function<void(cudaError_t)> run) {
    const SharedStream stream = find_stream(handle);
    begin_command(*stream);
    const bool returned_memory = return_to_host(*stream);
    const uint64_t earlier = stream->serial - 1;
    Callback callback{mark(*stream), cl::user_event(stream->device.context), earlier,
                      std::move(run)};
    wait_for(*stream, callback.done);
    if (returned_memory) keep_on_host(*stream);
    release_output(stream->device);

    std::deque<Callback>& waiting = waiting_callbacks()[stream.get()];
    waiting.push_back(std::move(callback));
    if (waiting.size() == 1) std::thread(run_callbacks, stream).detach();
}

}  // namespace

void enqueue_host_function(cudaStream_t handle, cudaHostFn_t function, void* user_data) {
    require(function);
    if (const SharedStream stream = find_stream(handle); stream->capture) {
        return capture(*stream, [=](cudaStream_t later) {
            enqueue_host_function(later, function, user_data);
        });
    }
    enqueue_callback(handle, [=](cudaError_t status) {
        if (status == cudaSuccess) function(user_data);
    });
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* user_data) {
    return call(__func__, [&] { enqueue_host_function(stream, function, user_data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* user_data, unsigned flags) {
    return call(__func__, [&] {
        require(callback && flags == 0);
        enqueue_callback(stream, [=](cudaError_t status) { callback(stream, status, user_data); });
    });
}
