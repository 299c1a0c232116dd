// A stream is an in-order queue, and a backlog of the steps that the driver does not have yet.
//
// Whatever waits for the host stays in the backlog, with all that follows it, and a thread of the
// stream's own works that off. So a queue's commands always end by themselves, and the runtime may
// wait for them without waiting for the program.
#pragma once

#include <deque>
#include <functional>
#include <future>
#include <optional>

#include "core/devices.h"
#include "core/shared.h"
#include "core/slow_notice.h"
#include "streams/reports.h"

namespace cu2cl {

struct Capture;

// What a stream does, once the driver has all its earlier commands.
using Step = std::function<void(Stream&)>;

// A command that is not yet known to have succeeded.
struct PendingCommand {
    // Null unless it is a launch.
    const std::string* kernel;
    Place place;
    uint64_t serial;
    // Where it says how it failed, if it can.
    std::vector<Report> reports;
    cl::SharedEvent event;
    // What it copies, if the runtime owns that.
    std::shared_ptr<const std::string> source{};
};

// A marker in a queue, by which the commands before it are known to be done.
struct Milestone {
    uint64_t serial;
    cl::SharedEvent marker;
};

struct Stream : std::enable_shared_from_this<Stream> {
    Stream(Device& device, unsigned flags);
    Stream(const Stream&) = delete;
    ~Stream();

    cudaStream_t handle() { return reinterpret_cast<cudaStream_t>(this); }
    bool is_default() const { return this == device.default_stream.get(); }
    bool is_blocking() const { return !(flags & cudaStreamNonBlocking); }

    Device& device;
    const unsigned flags;
    cl::Queue queue;
    // The program has let go of it, but its work may still be running.
    bool is_destroyed = false;

    // Counts the program's operations; how many of them the default stream waits for; and how many
    // of the default stream's this one waits for.
    uint64_t operations = 0, awaited_by_default = 0, awaited_of_default = 0;
    // Its first step stays in it until that has ended.
    std::deque<Step> backlog;

    // Counts the queue's commands; and how many of them are known to be done.
    uint64_t serial = 0, finished_serial = 0;
    // Of the last launch that was given the list of all the device's memory, of the last that may
    // wait for someone's write, and of the last that the driver compiles when it is due.
    uint64_t declaring_serial = 0, polling_serial = 0, compiling_serial = 0;
    std::deque<PendingCommand> pending;
    std::deque<Milestone> milestones;
    Reports reports;
    // Those that serve only one launch, and that the next may therefore take over.
    std::vector<char*> launch_buffers;

    // While this is set, operations become nodes, which follow `dependencies`.
    std::shared_ptr<Capture> capture;
    std::vector<cudaGraphNode_t> dependencies;
};

using SharedStream = std::shared_ptr<Stream>;

// A place in a stream. It gets its marker when the backlog reaches it, unless the device is lost.
struct Point {
    Device* device;
    bool is_submitted = false;
    cl::SharedEvent marker{};
    std::shared_future<void> submission{};
};
using SharedPoint = std::shared_ptr<const Point>;

// streams.cpp: handles, and the default stream's ordering.

SharedStream create_stream(Device& device, unsigned flags);
// Fails if the stream's device has.
SharedStream find_stream(cudaStream_t handle);
// A copy of the list, which may change while the caller waits.
std::vector<SharedStream> streams_of(const Device& device);
void destroy_stream(Stream& stream);
// Precedes every operation that is not captured: orders it against the default stream.
void begin_operation(Stream& stream);
// Puts operations in a stream of the device, at this place in `stream`.
void run_on(Device& device, Stream& stream, const std::function<void(Stream&)>& operations);

// What a null handle means in this thread's current call.
cudaStream_t& null_stream();
void enqueue_host_function(cudaStream_t stream, cudaHostFn_t function, void* user_data);

// backlog.cpp: steps and points.

// Whether the caller is a step of the backlog, which may wait as long as it likes.
bool is_in_step_of(const Stream& stream);
bool is_in_host_function_of(const Stream& stream);
bool may_submit(const Stream& stream);
// Has the stream's thread take the step. A failure there is the device's.
void defer(Stream& stream, Step step);
// For a step that does not wait: takes it at once if the backlog allows.
void submit(Stream& stream, Step step);
// From a step: runs the program's code, without the lock.
void run_host_function(const std::function<void()>& function);

// Follows all that is now in the stream.
SharedPoint mark(Stream& stream);
bool is_complete(const Point& point);
void wait(const Point& point);
// Makes the stream's later work wait.
void wait_for(Stream& stream, SharedPoint point);

// queue.cpp: the commands that the driver has, and how they ended.

// Where a command's event goes, if the device needs one for its failure to be seen.
cl::Event* event_slot(const Stream& stream, cl::Event& event);
// Follows every command. `status` is what enqueueing it gave.
void note_command(Stream& stream, cl::Status status, const char* doing, cl::Event event);
void note_launch(Stream& stream, const std::string& kernel, std::vector<Report> reports,
                 cl::SharedEvent event);
void enqueue_copy(Stream& stream, void* to, const void* from, size_t bytes);
void enqueue_write(Stream& stream, void* to, std::string bytes);
cl::SharedEvent enqueue_marker(Stream& stream);
void enqueue_barrier(Stream& stream, const cl::SharedEvent& event);
// OpenCL need not start a command before this.
void flush(Stream& stream);

// To be kept during a wait, for a launch that the driver compiles when it is due.
std::optional<SlowNotice> notice_of_compilation(const Device& device);
// Waits for the queue, and records its failures.
void finish_commands(Stream& stream);
// Takes note of the milestones that have been passed.
void poll(Stream& stream);
// Whether the queue is empty. This neither waits nor takes note.
bool has_finished_commands(Stream& stream);

// Whether the next launch can be lent so many.
bool has_room_for_reports(const Stream& stream, size_t count);

// synchronisation.cpp: the host's waits. Each ends with `collect`.

// Whether all its work is known to be done.
bool is_idle(const Stream& stream);
void drain(Stream& stream);
void drain(Device& device);
// Does what is due once the host knows that some work is done: records failures, prints, frees, and
// gives managed memory back. Tells whether that memory is back, for which it waits only if it may.
bool collect(Device& device, bool may_wait = true);

}  // namespace cu2cl
