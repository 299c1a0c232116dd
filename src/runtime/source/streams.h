// A stream is an in-order queue. Markers and barriers give the default stream its ordering, and
// only when work changes streams, so a run of launches costs no events.
#pragma once

#include <deque>
#include <functional>

#include "devices.h"
#include "shared.h"

namespace cu2cl {

// A launch that is not yet known to have succeeded.
struct PendingLaunch {
    const std::string* kernel;
    Place place;
    // Its position among the stream's commands.
    uint64_t serial;
    // Where it reports a failed assertion or a trap, if it can do either.
    FailureReport* report;
};

struct Stream : std::enable_shared_from_this<Stream> {
    Stream(Device& device, unsigned flags);
    Stream(const Stream&) = delete;
    ~Stream();

    Device& device;
    const unsigned flags;
    cl::Queue queue;
    // The program has let go of it, but its work may still be running.
    bool is_destroyed = false;

    // Counts its commands; and how many of them are known to be done.
    uint64_t serial = 0, finished_serial = 0;
    // How many of its commands the default stream waits for, and it of the default stream's.
    uint64_t awaited_by_default = 0, awaited_of_default = 0;

    std::deque<PendingLaunch> pending;
    // A ring of zeroed reports in device memory, one for each pending launch that needs one.
    FailureReport* reports = nullptr;
    size_t reports_taken = 0;

    // While this is set, its commands go into the graph instead of the queue.
    cudaGraph_t capture = nullptr;

    // The marker that `cudaStreamQuery` last asked about.
    cl::SharedEvent query;
    uint64_t query_serial = 0;
};

using SharedStream = std::shared_ptr<Stream>;

SharedStream create_stream(Device& device, unsigned flags);
SharedStream find_stream(cudaStream_t handle);

// What a node of a graph does, given the stream that the graph runs in.
using Command = std::function<void(cudaStream_t)>;
// Adds a node to the graph that the stream is capturing.
void capture(Stream& stream, Command command);
// Whether a stream is still capturing this graph.
bool is_being_captured(const Device& device, cudaGraph_t graph);
void enqueue_host_function(cudaStream_t stream, cudaHostFn_t function, void* user_data);

// Precedes every command: orders it against the default stream.
void begin_command(Stream& stream);

// Completes when all that is now in the stream has.
cl::SharedEvent mark(Stream& stream);
void wait_for(Stream& stream, const cl::SharedEvent& event);

// Precedes a kernel that prints. CUDA shows a kernel's output at the next synchronisation, after
// all that the host printed until then, so the kernel is held back until `release_output`.
void hold_output(Stream& stream);
void release_output(Device& device);

// These wait for all work, give managed memory back to the host, and record failures.
void drain(Stream& stream);
void drain(Device& device);

// Notes a launch, so that a later failure can be traced to it.
void note_launch(Stream& stream, const std::string& kernel, FailureReport* report);
// Waits, if need be, until `take_report` has a zeroed report for the next launch.
void make_room_for_report(Stream& stream);
FailureReport* take_report(Stream& stream);
// Records the failures of the commands up to this serial, which are done.
void settle(Stream& stream, uint64_t serial, cl::Status status = cl::success);
void require_healthy(const Device& device);

}  // namespace cu2cl
