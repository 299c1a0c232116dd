// Copies and fills of one, two and three dimensions.
#include <cstring>
#include <numeric>

#include "graphs/capture.h"
#include "memory/managed.h"

namespace cu2cl {
namespace {

bool is_empty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

// The allocation that holds the region, or null for the host's ordinary memory. A twin stands
// for its original, which `region` is moved to.
Allocation* locate(Region& region, cudaExtent extent, bool must_be_known) {
    require(region.start);
    if (extent.height > 1 && region.row_pitch < extent.width) {
        fail(cudaErrorInvalidPitchValue, "a row is wider than its pitch");
    }
    Allocation* allocation = find_allocation(region.start);
    if (!allocation) {
        if (must_be_known) fail(cudaErrorInvalidValue, "the pointer is not in device memory");
        return nullptr;
    }
    const unsigned __int128 reach =
        static_cast<unsigned __int128>(extent.depth - 1) * region.slice_pitch +
        static_cast<unsigned __int128>(extent.height - 1) * region.row_pitch + extent.width;
    if (reach > allocation->bytes_from(region.start)) {
        fail(cudaErrorInvalidValue, "it passes the end of an allocation of " +
                                        std::to_string(allocation->bytes) + " bytes");
    }
    if (!allocation->twin_of) return allocation;
    region.start = allocation->twin_of->start + (region.start - allocation->start);
    return allocation->twin_of;
}

// Joins rows, and then slices, that follow each other with no gap on both sides.
cudaExtent join_rows(cudaExtent extent, const Region& to, const Region& from) {
    if (extent.height > 1 && (to.row_pitch != extent.width || from.row_pitch != extent.width))
        return extent;
    const size_t slice = extent.width * extent.height;
    if (to.slice_pitch != slice || from.slice_pitch != slice) return {slice, 1, extent.depth};
    return {slice * extent.depth, 1, 1};
}

template <class Action>
void for_each_row(const Region& to, const Region& from, cudaExtent whole, Action action) {
    const cudaExtent extent = join_rows(whole, to, from);
    for (size_t z = 0; z < extent.depth; z++) {
        for (size_t y = 0; y < extent.height; y++) {
            action(to.start + z * to.slice_pitch + y * to.row_pitch,
                   from.start + z * from.slice_pitch + y * from.row_pitch, extent.width);
        }
    }
}

bool is_on_device(const Allocation* allocation) {
    return allocation && !allocation->is_on_host() && !allocation->is_managed();
}

// OpenCL lets a queue use no other context's memory.
bool is_foreign(const Allocation* side, const Stream& stream) {
    return side && side->block && side->device != &stream.device;
}

// Devices have separate contexts, so the bytes go through the host.
void copy_through_host(Region to, Region from, cudaExtent extent) {
    const auto is_awaited = [](const Region& side) {
        Allocation* const allocation = find_allocation(side.start);
        return allocation && reclaim(*allocation);
    };
    while (is_awaited(to) || is_awaited(from)) continue;
    const auto move = [](const Region& side, void* target, const void* source, size_t bytes) {
        const Allocation* const allocation = find_allocation(side.start);
        if (is_on_device(allocation))
            transfer(*allocation->device, target, source, bytes);
        else
            std::memcpy(target, source, bytes);
    };
    for_each_row(to, from, extent, [&](char* to_row, char* from_row, size_t bytes) {
        std::vector<char> staging(bytes);
        move(from, staging.data(), from_row, bytes);
        move(to, to_row, staging.data(), bytes);
    });
}

void defer_to_host(Stream& stream, std::function<void()> work) {
    defer(stream, [=](Stream& reached) {
        finish_commands(reached);
        require_healthy(reached.device);
        work();
    });
}

// Runs the action on each row in the stream, with any managed memory lent for it.
template <class Action>
void submit_rows(Stream& stream, Region to, Region from, cudaExtent extent, Action action) {
    const auto is_any = [=](bool (*test)(const Allocation&)) {
        for (const Allocation* side : {find_allocation(to.start), find_allocation(from.start)}) {
            if (side && test(*side)) return true;
        }
        return false;
    };
    const Step step = [=](Stream& reached) {
        require_healthy(reached.device);
        while (is_any(await_hold)) continue;
        Allocation* const sides[] = {find_allocation(to.start), find_allocation(from.start)};
        for (Allocation* side : sides) {
            if (side && side->is_managed() && side->mirror) side->mirror->send(side == sides[0]);
        }
        for_each_row(to, from, extent, [&](char* to_row, char* from_row, size_t bytes) {
            for (Allocation* side : sides) {
                if (side) lend(reached, *side);
            }
            action(reached, to_row, from_row, bytes);
        });
        flush(reached);
    };
    if (is_any(is_held))
        defer(stream, step);
    else
        submit(stream, step);
}

// OpenCL refuses ranges that overlap; CUDA leaves the result open, and programs shift arrays so.
void copy_row(Stream& stream, char* to, char* from, size_t bytes) {
    if (to == from) return;
    const size_t distance = to < from ? from - to : to - from;
    for (size_t done = 0; done < bytes; done += distance) {
        const size_t part = std::min(distance, bytes - done);
        const size_t offset = to < from ? done : bytes - done - part;
        enqueue_copy(stream, to + offset, from + offset, part);
    }
}

void fill_row(Stream& stream, char* row, uint32_t word, size_t bytes) {
    const size_t pattern_bytes =
        std::gcd(std::gcd(reinterpret_cast<uintptr_t>(row), bytes), sizeof word);
    cl::Event event = nullptr;
    const cl::Status status = stream.device.memory->fill(stream.queue, row, &word, pattern_bytes,
                                                         bytes, event_slot(stream, event));
    note_command(stream, status, "filling memory", event);
}

uint32_t word_of(int byte) { return (byte & 0xFF) * 0x01010101u; }

Region region_of(const cudaPitchedPtr& pointer) {
    return {pointer.ptr, pointer.pitch, pointer.pitch * pointer.ysize};
}

}  // namespace

void transfer(Device& device, void* to, const void* from, size_t bytes) {
    cl::check(device.memory->copy(device.service, true, to, from, bytes, nullptr),
              "copying memory");
}

void copy(Region to, Region from, cudaExtent extent, cudaMemcpyKind kind, cudaStream_t handle,
          Waiting waiting) {
    require(unsigned(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    const SharedStream stream = find_stream(handle);
    if (is_empty(extent)) return;
    Allocation* const target =
        locate(to, extent, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
    Allocation* const source =
        locate(from, extent, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
    if (is_capturing(*stream)) {
        if (waiting == Waiting::synchronous) require_uncaptured(*stream);
        return capture(*stream, cudaGraphNodeTypeMemcpy, [=](cudaStream_t later) {
            copy(to, from, extent, kind, later, Waiting::in_graph);
        });
    }
    begin_operation(*stream);

    // The program may reuse its ordinary memory as soon as even an asynchronous copy returns, and
    // CUDA makes no copy within the host asynchronous.
    const bool is_hosts = !target || !source || (target->is_on_host() && source->is_on_host());
    const bool crosses = is_foreign(target, *stream) || is_foreign(source, *stream);
    const bool waits = waiting == Waiting::synchronous
                           ? crosses || !is_on_device(target) || !is_on_device(source)
                           : waiting == Waiting::asynchronous && is_hosts;
    const bool is_known = waits && !source && extent.height == 1 && extent.depth == 1 && target &&
                          target->device == &stream->device && !target->known_bytes.empty();
    if (target && !is_known) note_write(*target, to.start, nullptr, 0);
    if (crosses) {
        // As `cudaMemcpyPeer`, a synchronous copy follows the work of both devices.
        std::vector<Device*> owners;
        for (const Allocation* side : {target, source}) {
            if (waiting == Waiting::synchronous && is_on_device(side))
                owners.push_back(side->device);
        }
        for (Device* owner : owners) drain(*owner);
        defer_to_host(*stream, [=] { copy_through_host(to, from, extent); });
    } else {
        submit_rows(*stream, to, from, extent, copy_row);
    }
    if (!waits) return;
    drain(*stream);
    if (is_known) note_write(*target, to.start, from.start, extent.width);
    require_healthy(stream->device);
}

void fill(Region to, uint32_t word, cudaExtent extent, cudaStream_t handle, Waiting waiting) {
    const SharedStream stream = find_stream(handle);
    if (is_empty(extent)) return;
    Allocation& allocation = *locate(to, extent, true);
    if (is_capturing(*stream)) {
        return capture(*stream, cudaGraphNodeTypeMemset, [=](cudaStream_t later) {
            fill(to, word, extent, later, Waiting::in_graph);
        });
    }
    begin_operation(*stream);
    note_write(allocation, to.start, nullptr, 0);
    const bool crosses = is_foreign(&allocation, *stream);
    const bool waits = waiting == Waiting::synchronous && (crosses || !is_on_device(&allocation));
    if (crosses || !allocation.block || (allocation.is_on_host() && allocation.mirror)) {
        defer_to_host(*stream, [=] {
            const std::vector<uint32_t> row(extent.width / sizeof word + 1, word);
            copy_through_host(to, row.data(), extent);
        });
    } else {
        submit_rows(*stream, to, to, extent, [=](Stream& reached, char* row, char*, size_t bytes) {
            fill_row(reached, row, word, bytes);
        });
    }
    if (!waits) return;
    drain(*stream);
    require_healthy(stream->device);
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return call(__func__, [&] {
        copy(to, from, {bytes, 1, 1}, kind, nullptr, Waiting::synchronous);
    });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return call(__func__, [&] {
        copy(to, from, {bytes, 1, 1}, kind, stream, Waiting::asynchronous);
    });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    return call(__func__, [&] {
        copy({to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, nullptr,
             Waiting::synchronous);
    });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return call(__func__, [&] {
        copy({to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, stream,
             Waiting::asynchronous);
    });
}

cudaError_t cudaMemcpyPeer(void* to, int, const void* from, int, size_t bytes) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int, const void* from, int, size_t bytes,
                                cudaStream_t stream) {
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return call(__func__, [&] {
        fill(to, word_of(value), {bytes, 1, 1}, nullptr, Waiting::synchronous);
    });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return call(__func__, [&] {
        fill(to, word_of(value), {bytes, 1, 1}, stream, Waiting::asynchronous);
    });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return call(__func__, [&] {
        fill({to, pitch}, word_of(value), {width, height, 1}, nullptr, Waiting::synchronous);
    });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return call(__func__, [&] {
        fill({to, pitch}, word_of(value), {width, height, 1}, stream, Waiting::asynchronous);
    });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return call(__func__, [&] {
        fill(region_of(to), word_of(value), extent, nullptr, Waiting::synchronous);
    });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
    return call(__func__, [&] {
        fill(region_of(to), word_of(value), extent, stream, Waiting::asynchronous);
    });
}
