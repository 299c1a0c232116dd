// `exit` destroys a driver's static objects while its threads still run. PoCL 3.1 compiles each
// launch in those threads, and crashes if that goes on meanwhile. So `exit` first lets every stream
// end or reach a kernel that is running, and then waits a second at most.
#include "core/exit.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "kernels/printing.h"
#include "streams/streams.h"

namespace cu2cl {
namespace {

bool has_exit_begun = false;

enum class Activity { none, running, compiling };

// PoCL's devices share their threads, so they count as one.
Activity activity() {
    bool is_busy = false, has_commands = false, is_running = false;
    for (Device& device : devices()) {
        for (const SharedStream& stream : streams_of(device)) {
            has_commands |= !has_finished_commands(*stream);
            is_busy |= !stream->backlog.empty() && !is_in_host_function_of(*stream);
            for (const PendingCommand& command : stream->pending)
                is_running |= command.event && cl::status_of(command.event) == cl::running;
        }
    }
    if (devices()[0].is_pocl && has_commands && !is_running) return Activity::compiling;
    return is_busy || has_commands ? Activity::running : Activity::none;
}

void let_work_end() {
    using namespace std::chrono;
    auto deadline = steady_clock::now() + seconds(1);
    for (Activity now; (now = activity()) != Activity::none;) {
        if (now == Activity::compiling) deadline += milliseconds(1);
        if (now == Activity::running && steady_clock::now() > deadline) return;
        const Unlocked unlocked;
        std::this_thread::sleep_for(milliseconds(1));
    }
    // This reads from the devices, which a running kernel could hold up.
    for (Device& device : devices()) {
        for (const SharedStream& stream : streams_of(device)) poll(*stream);
        print_finished_output(device);
    }
}

void begin_exit() {
    if (entry_refusal()) return;
    const Locked locked;
    if (has_exit_begun) return;
    try {
        let_work_end();
    } catch (const Failure&) {
        // A lost device has no work to wait for.
    }
    has_exit_begun = true;
    print_uncollected();
}

// The destructors of objects that are older than the first CUDA call come after this. CUDA refuses
// their calls; we do if they could wait for ever, or come from another thread as the driver goes.
void end_exit() {
    begin_exit();
    if (entry_refusal()) return;
    const Locked locked;
    bool is_busy = false;
    for (Device& device : devices()) {
        for (const SharedStream& stream : streams_of(device)) is_busy |= !is_idle(*stream);
    }
    close_runtime(is_busy);
}

}  // namespace

void prepare_for_exit() {
    static bool is_first = true;
    std::atexit(std::exchange(is_first, false) ? end_exit : begin_exit);
    // PoCL's threads make more static objects later. The main thread's own go before all of those.
    struct MainThread {
        ~MainThread() { begin_exit(); }
    };
    if (syscall(SYS_gettid) == getpid()) static thread_local MainThread main_thread;
}

void require_compiler() {
    if (has_exit_begun) {
        fail(cudaErrorCudartUnloading,
             "the program is exiting, and the driver can no longer compile kernels");
    }
}

bool is_exiting() { return has_exit_begun; }

}  // namespace cu2cl
