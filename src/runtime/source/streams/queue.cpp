// Gives a stream's commands to the driver, and finds out which of them failed. OpenCL tells that
// through a command's event; a launch may also tell it in its reports.
#include <algorithm>
#include <cstdio>

#include "core/exit.h"
#include "kernels/printing.h"
#include "memory/memory.h"

namespace cu2cl {
namespace {

// A stream that the host never waits for lets go of its finished commands in batches of this many.
constexpr size_t settled_batch = 256;

std::string name_of(const PendingCommand& command) { return command.kernel ? *command.kernel : ""; }

std::vector<DeviceFailure> reported_failures(Stream& stream,
                                             const std::vector<PendingCommand>& commands) {
    std::vector<Report> reports;
    std::vector<const PendingCommand*> launches;
    for (const PendingCommand& command : commands) {
        reports.insert(reports.end(), command.reports.begin(), command.reports.end());
        launches.resize(reports.size(), &command);
    }
    std::vector<DeviceFailure> failures;
    const auto found = stream.reports.read(stream.device, reports);
    for (size_t index = 0; index < found.size(); index++) {
        if (!found[index]) continue;
        const auto& [cause, message] = *found[index];
        // It comes before an assertion's message.
        print_finished_output(stream.device);
        const bool is_assertion = cause == LaunchStep::assertion;
        if (cause != LaunchStep::trap)
            std::fprintf(stderr, "%s%s\n", is_assertion ? "" : "cu2cl: ", message.c_str());
        failures.push_back({is_assertion ? cudaErrorAssert : cudaErrorLaunchFailure,
                            *launches[index]->kernel, launches[index]->place, message});
    }
    return failures;
}

// `status` is that of a wait for all the commands.
std::vector<DeviceFailure> driver_failures(const std::vector<PendingCommand>& commands,
                                           cl::Status status) {
    const auto explain = [](cl::Status code) {
        return "the device stopped with OpenCL error " + std::to_string(code) +
               ", as it does after an access out of bounds";
    };
    for (const PendingCommand& command : commands) {
        const cl::Status own = command.event ? cl::status_of(command.event) : cl::success;
        if (own < 0)
            return {{cudaErrorIllegalAddress, name_of(command), command.place, explain(own)}};
    }
    if (status >= 0) return {};
    std::string message = explain(status);
    if (commands.size() > 1)
        message += "; the cause is one of the launches since the last synchronisation";
    std::vector<DeviceFailure> failures;
    for (const PendingCommand& command : commands) {
        if (command.kernel)
            failures.push_back({cudaErrorIllegalAddress, *command.kernel, command.place, message});
    }
    if (failures.empty()) failures.push_back({cudaErrorIllegalAddress, "", {}, message});
    return failures;
}

// Records the failures of the commands up to this serial, which are done.
void settle(Stream& stream, uint64_t serial, cl::Status status) {
    if (stream.finished_serial < stream.compiling_serial && stream.compiling_serial <= serial)
        prepare_for_exit();
    stream.finished_serial = std::max(stream.finished_serial, serial);
    while (!stream.milestones.empty() && stream.milestones.front().serial <= serial)
        stream.milestones.pop_front();
    std::vector<PendingCommand> commands;
    while (!stream.pending.empty() && stream.pending.front().serial <= serial) {
        commands.push_back(std::move(stream.pending.front()));
        stream.pending.pop_front();
    }
    if (stream.device.fatal_error) return;

    std::vector<DeviceFailure> failures = driver_failures(commands, status);
    if (failures.empty()) failures = reported_failures(stream, commands);
    if (failures.empty()) return;
    stream.device.fatal_error = failures[0].error;
    record(failures);
}

void add_pending(Stream& stream, PendingCommand command) {
    stream.pending.push_back(std::move(command));
    if (stream.pending.size() <= settled_batch) return;
    const PendingCommand& old = stream.pending[settled_batch - 1];
    if (old.event && cl::is_complete(old.event)) settle(stream, old.serial, cl::success);
}

}  // namespace

// On NVIDIA's driver a failure ends the context, and so shows in every later wait. Events would
// only slow its launches down.
cl::Event* event_slot(const Stream& stream, cl::Event& event) {
    return stream.device.is_nvidia ? nullptr : &event;
}

void note_command(Stream& stream, cl::Status status, const char* doing, cl::Event event) {
    cl::check(status, doing);
    stream.serial++;
    if (event) add_pending(stream, {nullptr, {}, stream.serial, {}, cl::own(event)});
}

void note_launch(Stream& stream, const std::string& kernel, std::vector<Report> reports,
                 cl::SharedEvent event) {
    stream.serial++;
    // A loop launches the same few kernels, and each needs naming only once.
    const size_t recent = std::min<size_t>(stream.pending.size(), 32);
    const Place& place = current_place();
    const auto is_same = [&](const PendingCommand& other) {
        return other.kernel == &kernel && other.place.line == place.line;
    };
    if (!reports.empty() || event ||
        std::none_of(stream.pending.end() - recent, stream.pending.end(), is_same))
        add_pending(stream, {&kernel, place, stream.serial, std::move(reports), std::move(event)});
}

void enqueue_copy(Stream& stream, void* to, const void* from, size_t bytes) {
    cl::Event event = nullptr;
    const cl::Status status =
        stream.device.memory->copy(stream.queue, false, to, from, bytes, event_slot(stream, event));
    note_command(stream, status, "copying memory", event);
}

void enqueue_write(Stream& stream, void* to, std::string bytes) {
    const auto kept = std::make_shared<const std::string>(std::move(bytes));
    cl::Event event;
    cl::check(
        stream.device.memory->copy(stream.queue, false, to, kept->data(), kept->size(), &event),
        "copying memory");
    add_pending(stream, {nullptr, {}, ++stream.serial, {}, cl::own(event), kept});
}

cl::SharedEvent enqueue_marker(Stream& stream) {
    if (stream.milestones.size() >= settled_batch) poll(stream);
    cl::Event event;
    note_command(stream, cl::EnqueueMarkerWithWaitList(stream.queue, 0, nullptr, &event),
                 "enqueueing a marker", nullptr);
    flush(stream);
    return stream.milestones.emplace_back(Milestone{stream.serial, cl::own(event)}).marker;
}

void enqueue_barrier(Stream& stream, const cl::SharedEvent& event) {
    const cl::Event raw = event.get();
    note_command(stream, cl::EnqueueBarrierWithWaitList(stream.queue, 1, &raw, nullptr),
                 "enqueueing a barrier", nullptr);
}

void flush(Stream& stream) { cl::Flush(stream.queue); }

// A launch is running once it is compiled.
std::optional<SlowNotice> notice_of_compilation(const Device& device) {
    const auto compiles = [](auto& it) {
        return it.second->compiling_serial > it.second->finished_serial;
    };
    const auto found = std::find_if(device.streams.begin(), device.streams.end(), compiles);
    if (found == device.streams.end()) return {};
    const Stream& stream = *found->second;
    const auto launch = std::find_if(stream.pending.begin(), stream.pending.end(), [&](auto& it) {
        return it.serial == stream.compiling_serial;
    });
    if (launch == stream.pending.end() || !launch->event) return {};
    std::vector<cl::SharedEvent> events;
    for (auto command = stream.pending.begin(); command <= launch; ++command) {
        if (command->event) events.push_back(command->event);
    }
    return std::make_optional<SlowNotice>(stream.device.name, [events] {
        const auto is_running = [](auto& event) { return cl::status_of(event) == cl::running; };
        return !cl::is_complete(events.back()) &&
               std::none_of(events.begin(), events.end(), is_running);
    });
}

void finish_commands(Stream& stream) {
    const uint64_t serial = stream.serial;
    if (serial == stream.finished_serial) return;
    cl::Status status;
    {
        const std::optional<SlowNotice> notice = notice_of_compilation(stream.device);
        std::optional<Unlocked> unlocked;
        if (!stream.device.is_simulator) unlocked.emplace();
        status = cl::Finish(stream.queue);
    }
    settle(stream, serial, status);
}

void poll(Stream& stream) {
    uint64_t serial = 0;
    cl::Status worst = cl::success;
    for (const Milestone& milestone : stream.milestones) {
        const cl::Status status = cl::status_of(milestone.marker);
        if (status > cl::complete) break;
        serial = milestone.serial;
        worst = std::min(worst, status);
    }
    if (serial) settle(stream, serial, worst);
}

bool has_finished_commands(Stream& stream) {
    if (stream.finished_serial == stream.serial) return true;
    if (stream.milestones.empty() || stream.milestones.back().serial != stream.serial)
        enqueue_marker(stream);
    return stream.milestones.empty() || cl::is_complete(stream.milestones.back().marker);
}

bool has_room_for_reports(const Stream& stream, size_t count) {
    for (const PendingCommand& command : stream.pending) count += command.reports.size();
    return count <= Reports::capacity;
}

}  // namespace cu2cl
