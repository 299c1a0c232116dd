// The thread that works off a stream's backlog, and the points by which streams wait for each
// other.
#include <thread>
#include <utility>

#include "streams/streams.h"

namespace cu2cl {
namespace {

// The stream that this thread works for, and whether the program's own code is running.
thread_local Stream* served_stream = nullptr;
thread_local bool is_in_host_function = false;

void take_step(Stream& stream, const Step& step) {
    try {
        step(stream);
    } catch (const Failure& failure) {
        lose_device(stream.device, failure);
    } catch (const std::bad_alloc&) {
        lose_device(stream.device, {cudaErrorMemoryAllocation, ""});
    }
    current_place() = {};
    current_subject() = {};
}

void work_off(Stream* stream) {
    const Locked locked;
    // A reset may drop it from the device's list.
    const SharedStream kept = stream->shared_from_this();
    served_stream = stream;
    for (; !stream->backlog.empty(); stream->backlog.pop_front())
        take_step(*stream, stream->backlog.front());
}

void await_submission(const Point& point) {
    if (point.is_submitted) return;
    // The point may lie behind this very function.
    require(!is_in_host_function, cudaErrorNotPermitted);
    const std::shared_future<void> submission = point.submission;
    const Unlocked unlocked;
    submission.wait();
}

}  // namespace

bool is_in_step_of(const Stream& stream) {
    return served_stream == &stream && !is_in_host_function;
}

bool is_in_host_function_of(const Stream& stream) {
    return served_stream == &stream && is_in_host_function;
}

bool may_submit(const Stream& stream) { return stream.backlog.empty() || is_in_step_of(stream); }

void defer(Stream& stream, Step step) {
    if (is_in_step_of(stream)) return step(stream);
    if (stream.backlog.empty()) {
        hold_all_signals();
        try {
            std::thread(work_off, &stream).detach();
        } catch (const std::system_error& error) {
            fail_aloud(cudaErrorOperatingSystem,
                       std::string("cannot start a stream's thread: ") + error.what());
        }
    }
    stream.backlog.push_back(std::move(step));
}

void submit(Stream& stream, Step step) {
    if (may_submit(stream))
        step(stream);
    else
        defer(stream, std::move(step));
}

void run_host_function(const std::function<void()>& function) {
    const Unlocked unlocked;
    is_in_host_function = true;
    function();
    is_in_host_function = false;
}

SharedPoint mark(Stream& stream) {
    if (may_submit(stream))
        return std::make_shared<Point>(Point{&stream.device, true, enqueue_marker(stream)});
    const auto promise = std::make_shared<std::promise<void>>();
    const auto point =
        std::make_shared<Point>(Point{&stream.device, false, nullptr, promise->get_future()});
    defer(stream, [=](Stream& reached) {
        // Those who wait need the lock before they look.
        point->is_submitted = true;
        promise->set_value();
        point->marker = enqueue_marker(reached);
    });
    return point;
}

bool is_complete(const Point& point) {
    return point.is_submitted && (!point.marker || cl::is_complete(point.marker));
}

void wait(const Point& point) {
    await_submission(point);
    const cl::SharedEvent marker = point.marker;
    const std::optional<SlowNotice> notice = notice_of_compilation(*point.device);
    const Unlocked unlocked;
    if (marker) cl::wait(marker);
}

void wait_for(Stream& stream, SharedPoint point) {
    // A queue cannot wait for an event of another context, so the host does.
    if (point->device != &stream.device) {
        return defer(stream, [=](Stream&) {
            wait(*point);
            collect(*point->device);
        });
    }
    const Step step = [=](Stream& reached) {
        await_submission(*point);
        if (point->marker) enqueue_barrier(reached, point->marker);
    };
    if (point->is_submitted)
        submit(stream, step);
    else
        defer(stream, step);
}

}  // namespace cu2cl
