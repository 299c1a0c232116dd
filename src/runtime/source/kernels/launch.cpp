// Checks a launch as CUDA does, and enqueues it or adds it to a graph.
#include <cu2cl/entry_points.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "kernels/arguments.h"
#include "graphs/capture.h"
#include "core/exit.h"
#include "kernels/printing.h"

namespace cu2cl {
namespace {

// Launches after the end do nothing, so several are enqueued for each look at the state.
constexpr size_t largest_batch = 16;

struct Configuration {
    Place place;
    Shape shape;
    cudaStream_t stream;
    // As the host compiler has them, if known; a zero ends the list.
    const size_t* argument_sizes = nullptr;
};

// A launch's arguments may launch kernels themselves. One that throws leaves its configuration
// behind, so the stack is a ring.
struct Configurations {
    static constexpr size_t capacity = 16;
    Configuration ring[capacity];
    size_t count = 0;
    bool is_last_untaken = false;
};
thread_local Configurations configurations;

std::string spell(dim3 size) {
    return std::to_string(size.x) + "x" + std::to_string(size.y) + "x" + std::to_string(size.z);
}

bool fits(dim3 size, const int (&limits)[3]) {
    return size.x - 1 < unsigned(limits[0]) && size.y - 1 < unsigned(limits[1]) &&
           size.z - 1 < unsigned(limits[2]);
}

void validate(const Shape& launch, const Kernel& kernel, const cudaDeviceProp& limits) {
    if (!fits(launch.grid, limits.maxGridSize)) {
        fail(cudaErrorInvalidValue,
             "a grid of " + spell(launch.grid) + " blocks is empty or too large");
    }
    const size_t threads = launch.threads();
    if (!fits(launch.block, limits.maxThreadsDim) || threads > kernel.max_block) {
        fail(cudaErrorInvalidValue, "a block of " + spell(launch.block) +
                                        " threads is empty or too large; the limit is " +
                                        std::to_string(kernel.max_block));
    }
    if (launch.shared_bytes > kernel.max_dynamic_shared) {
        fail(cudaErrorInvalidValue,
             std::to_string(launch.shared_bytes) +
                 " bytes of dynamic shared memory are too many; the limit is " +
                 std::to_string(kernel.max_dynamic_shared));
    }
    if (!launch.is_cooperative) return;
    const size_t most =
        resident_blocks(kernel, threads, launch.shared_bytes) * limits.multiProcessorCount;
    if (launch.blocks() > most) {
        fail(cudaErrorCooperativeLaunchTooLarge,
             "a grid of " + spell(launch.grid) +
                 " blocks cannot be resident at once; the limit is " + std::to_string(most));
    }
}

// The two passes preprocess a file separately, and a macro may tell them different things.
void require_same_sizes(const size_t* sizes, const KernelDescription& kernel) {
    for (size_t index = 0; sizes && sizes[index]; index++) {
        if (index < kernel.parameters.size() && kernel.parameters[index].bytes == sizes[index])
            continue;
        fail_aloud(cudaErrorInvalidDeviceFunction,
                   "parameter " + std::to_string(index + 1) + " of kernel " + kernel.source_name +
                       " has another size on the device than on the host; its type must not depend "
                       "on __CUDA_ARCH__ or the host's macros");
    }
}

// A launch's arguments, kept for later.
class KeptArguments {
public:
    KeptArguments(const KernelDescription& kernel, const void* const* arguments) {
        for (const Parameter& parameter : kernel.parameters) {
            if (parameter.kind <= Parameter::pointer && parameter.index == values.size()) {
                values.emplace_back(static_cast<const char*>(arguments[parameter.index]),
                                    parameter.bytes);
            }
        }
    }

    std::vector<const void*> addresses() const {
        std::vector<const void*> all;
        for (const std::string& value : values) all.push_back(value.data());
        return all;
    }

private:
    std::vector<std::string> values;
};

// The launch's library may be unloaded before its failure is known.
const char* lasting(const char* file) {
    static auto* const files = new std::set<std::string, std::less<>>;
    const auto found = files->find(std::string_view(file));
    return (found == files->end() ? files->emplace(file).first : found)->c_str();
}

// PoCL compiles a kernel when a launch is due, for each block shape and for small and large grids.
// This tells whether it will.
bool is_new_to_pocl(Kernel& kernel, const Arguments& passed, dim3 grid, dim3 block) {
    const size_t widest =
        std::max({size_t(grid.x) * block.x, size_t(grid.y) * block.y, size_t(grid.z) * block.z});
    const std::array<unsigned, 5> shape{block.x, block.y, block.z, widest < USHRT_MAX,
                                        passed.is_by_address};
    if (kernel.shapes.count(shape)) return false;
    require_compiler();
    kernel.shapes.insert(shape);
    return true;
}

// `count` times, with one set of arguments.
void enqueue(Arguments& passed, Kernel& form, const Shape& shape, const Range& range,
             Stream& stream, bool is_continued, size_t count) {
    const KernelDescription& kernel = *form.description;
    Device& device = stream.device;
    const dim3 groups = range.groups, group = range.group;
    const bool compiles = device.is_pocl && is_new_to_pocl(form, passed, groups, group);
    const cl::Kernel handle = passed.set(shape, range, is_continued);
    // Two such kernels could each hold a part of the device, and wait for the rest.
    const bool takes_turn = shape.is_cooperative && device.is_nvidia && !kernel.is_resumable;
    if (takes_turn && device.cooperation) enqueue_barrier(stream, device.cooperation);
    passed.host_memory.begin();
    const size_t local[] = {group.x, group.y, group.z};
    const size_t global[] = {local[0] * groups.x, local[1] * groups.y, local[2] * groups.z};
    while (count--) {
        const bool is_last = count == 0, prints = form.prints && is_last;
        cl::Event raw = nullptr;
        const cl::Status status =
            cl::EnqueueNDRangeKernel(stream.queue, handle, 3, nullptr, global, local, 0, nullptr,
                                     prints ? &raw : event_slot(stream, raw));
        flush(stream);
        cl::check(status, "launching a kernel");
        const cl::SharedEvent event = raw ? cl::own(raw) : nullptr;
        if (prints) note_printing_launch(stream, event);
        note_launch(stream, kernel.source_name,
                    is_last ? std::move(passed.reports) : std::vector<Report>(), event);
    }
    if (passed.declares_all) stream.declaring_serial = stream.serial;
    if (compiles) stream.compiling_serial = stream.serial;
    if (may_poll(kernel)) stream.polling_serial = stream.serial;
    if (takes_turn) device.cooperation = enqueue_marker(stream);
    passed.host_memory.end();
}

// Waits for the stream's queue, and tells whether the launch with this state must be made again.
bool has_parked_blocks(Stream& stream, const char* state) {
    finish_commands(stream);
    if (stream.device.fatal_error || is_exiting()) return false;
    StateHeader header;
    transfer(stream.device, &header, state, sizeof header);
    return !header.is_done;
}

// A kernel that may park its blocks is a step of the backlog, which ends when the blocks have.
void submit_launch(Stream& stream, Module& module, Kernel& kernel,
                   const Configuration& configuration, const Range& range,
                   const void* const* arguments) {
    const KernelDescription& description = *kernel.description;
    current_place() = configuration.place;
    current_subject() = {"the launch of ", &description.source_name};
    size_t batch = 1;
    // After each wait, anything may have changed.
    for (std::unique_lock<std::mutex> turn;;) {
        require_healthy(stream.device);
        Arguments passed(module, kernel, stream, arguments);
        const bool lacks_report = kernel.reports && !has_room_for_reports(stream, kernel.reports);
        if (!is_in_step_of(stream) &&
            (description.may_park || !may_submit(stream) || passed.host_memory.needs_step())) {
            const KeptArguments kept(description, arguments);
            return defer(stream, [=, &module, &kernel](Stream& reached) {
                submit_launch(reached, module, kernel, configuration, range,
                              kept.addresses().data());
            });
        }
        if (lacks_report) {
            finish_commands(stream);
        } else if (!passed.host_memory.await_anything(turn)) {
            enqueue(passed, kernel, configuration.shape, range, stream, batch > 1, batch);
            turn = {};
            if (!description.may_park || !has_parked_blocks(stream, passed.state)) return;
            batch = std::min(2 * batch, largest_batch);
        }
    }
}

void launch(Symbol symbol, Configuration configuration, const void* const* arguments);

// A node runs on the device that it was made for, whichever stream its graph is launched in.
Command deferred_launch(Symbol symbol, Configuration configuration, Device& device,
                        const KernelDescription& kernel, const void* const* arguments) {
    configuration.argument_sizes = nullptr;
    return [=, &device, kept = KeptArguments(kernel, arguments)](cudaStream_t handle) {
        run_on(device, *find_stream(handle), [&](Stream& stream) {
            Configuration now = configuration;
            now.stream = stream.handle();
            launch(symbol, now, kept.addresses().data());
        });
    };
}

void launch(Symbol symbol, Configuration configuration, const void* const* arguments) {
    Module& module = *symbol.module;
    if (module.is_unloaded)
        fail(cudaErrorInvalidDeviceFunction, "the kernel's library is unloaded");
    current_subject() = {"the launch of ",
                         &module.translations[0].kernels[symbol.index].source_name};
    configuration.place.file = lasting(configuration.place.file);
    const SharedStream stream = find_stream(configuration.stream);
    Kernel& kernel = load_kernel(load(module, stream->device), symbol.index);
    try {
        validate(configuration.shape, kernel, stream->device.properties);
    } catch (const Failure&) {
        if (is_capturing(*stream)) stream->capture->is_spoilt = true;
        throw;
    }
    require_same_sizes(configuration.argument_sizes, *kernel.description);
    if (is_capturing(*stream)) {
        return capture(
            *stream, cudaGraphNodeTypeKernel,
            deferred_launch(symbol, configuration, stream->device, *kernel.description, arguments));
    }
    Kernel& form = form_for(kernel, configuration.shape, arguments);
    const Range range = range_of(form, configuration.shape);
    begin_operation(*stream);
    submit_launch(*stream, module, form, configuration, range, arguments);
}

}  // namespace

Command launch_command(const cudaKernelNodeParams& node) {
    require(!node.extra, cudaErrorNotSupported);
    const Symbol symbol = find_kernel(node.func);
    const Configuration configuration{
        {}, {node.gridDim, node.blockDim, node.sharedMemBytes}, nullptr};
    Device& device = current_device();
    const Kernel& kernel = load_kernel(load(*symbol.module, device), symbol.index);
    validate(configuration.shape, kernel, device.properties);
    return deferred_launch(symbol, configuration, device, *kernel.description, node.kernelParams);
}

}  // namespace cu2cl

using namespace cu2cl;

int __cu2cl_configure(const char* file, int line, dim3 grid, dim3 block, size_t shared_bytes,
                      cudaStream_t stream) {
    configurations.ring[configurations.count++ % Configurations::capacity] = {
        {file, line, false}, {grid, block, shared_bytes}, stream ? stream : null_stream()};
    configurations.is_last_untaken = true;
    return 0;
}

void __cu2cl_end_launch() {
    if (!configurations.is_last_untaken) return;
    const Place& place =
        configurations.ring[(configurations.count - 1) % Configurations::capacity].place;
    std::fprintf(stderr, "cu2cl: %s:%d: the function before <<<...>>> is not __global__\n",
                 place.file, place.line);
    std::exit(EXIT_FAILURE);
}

void __cu2cl_launch(__cu2cl_module* table, int kernel, const void* const* arguments,
                    const size_t* sizes) {
    configurations.is_last_untaken = false;
    call("cudaLaunch", [&] {
        if (!configurations.count)
            fail(cudaErrorMissingConfiguration, "a kernel was called without <<<...>>>");
        Configuration configuration =
            configurations.ring[--configurations.count % Configurations::capacity];
        configuration.argument_sizes = sizes;
        current_place() = configuration.place;
        launch(numbered(table, kernel, true), configuration, arguments);
    });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    return call(__func__, [&] {
        launch(find_kernel(kernel), {current_place(), {grid, block, shared_bytes}, stream},
               arguments);
    });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    return call(__func__, [&] {
        launch(find_kernel(kernel), {current_place(), {grid, block, shared_bytes, true}, stream},
               arguments);
    });
}
