// A stream's launches add their records to one buffer, so a launch costs no command of its own.
// Each has a slot there that says where its records end, by which they are read while later
// launches run. `support/print_records.cl` has the layout.
#include "kernels/printing.h"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <list>
#include <utility>

#include "memory/memory.h"
#include "kernels/print_formats.h"

namespace cu2cl {
namespace {

constexpr size_t print_slots = 1024;
// More than CUDA's default on any device.
constexpr size_t least_print_bytes = 16 << 20;
// Oclgrind spends a hundred bytes on each to find races.
constexpr size_t simulated_print_bytes = 1 << 20;
constexpr size_t most_print_words = 1 << 30;

struct PrintSlot {
    uint32_t words_to_buffer, end, has_lost_output;
};

struct PrintHeader {
    PrintSlot slots[print_slots];
    uint32_t used_words, all_words;
};
constexpr uint32_t first_record = 2;

struct PrintBuffer {
    PrintHeader* header;
    uint32_t all_words;
    // Whose launches may take its next slots.
    std::weak_ptr<Stream> stream{};
    // Those of its launches that have not been read, which follow `slots_read` others.
    std::deque<cl::SharedEvent> running{};
    size_t slots_read = 0;
    uint32_t words_read = first_record;
    // Its header is no longer as it was made.
    bool is_used = false;
    // The slots of the launches that have just been found finished.
    std::deque<PrintSlot> finished{};

    size_t slots_taken() const { return slots_read + running.size(); }
    uint32_t* words() const { return &header->used_words; }
};

struct DeviceOutput {
    std::list<PrintBuffer> buffers;
    // The buffer of each launch that has not been read, in order.
    std::vector<PrintBuffer*> launches;
    // Read, but not yet due.
    std::string text;
    bool has_lost_some = false;
};

std::map<const Device*, DeviceOutput>& device_outputs() {
    static auto* const all = new std::map<const Device*, DeviceOutput>;
    return *all;
}

void empty_buffer(Device& device, PrintBuffer& buffer) {
    const auto header = std::make_unique<PrintHeader>();
    for (size_t slot = 0; slot < print_slots; slot++)
        header->slots[slot].words_to_buffer = (print_slots - slot) * sizeof(PrintSlot) / 4;
    header->used_words = first_record;
    header->all_words = buffer.all_words;
    transfer(device, buffer.header, header.get(), sizeof *header);
    buffer.words_read = first_record;
    buffer.is_used = false;
}

// Tells whether it found any more.
bool find_finished(Device& device, PrintBuffer& buffer) {
    size_t count = 0;
    while (count < buffer.running.size() && cl::is_complete(buffer.running[count])) count++;
    if (count == 0) return false;
    std::vector<PrintSlot> slots(count);
    transfer(device, slots.data(), buffer.header->slots + buffer.slots_read,
             count * sizeof slots[0]);
    buffer.finished.insert(buffer.finished.end(), slots.begin(), slots.end());
    buffer.running.erase(buffer.running.begin(), buffer.running.begin() + count);
    buffer.slots_read += count;
    return true;
}

void read_launch(Device& device, DeviceOutput& output, PrintBuffer& buffer) {
    const PrintSlot slot = buffer.finished.front();
    buffer.finished.pop_front();
    output.has_lost_some |= slot.has_lost_output != 0;
    if (slot.end || slot.has_lost_output) {
        // Later launches get the whole room of another.
        buffer.is_used = true;
        buffer.stream.reset();
    }
    if (slot.end <= buffer.words_read || slot.end > buffer.all_words) return;
    std::vector<uint32_t> words(slot.end - buffer.words_read);
    transfer(device, words.data(), buffer.words() + buffer.words_read, 4 * words.size());
    output.text += format_records(words, buffer.words_read);
    buffer.words_read = slot.end;
}

void read_finished(Device& device, DeviceOutput& output) {
    // A launch that is found finished may have waited for one that a moment ago was not.
    for (bool has_found = true; has_found;) {
        has_found = false;
        for (PrintBuffer& buffer : output.buffers) has_found |= find_finished(device, buffer);
    }
    for (PrintBuffer* buffer : std::exchange(output.launches, {})) {
        if (buffer->finished.empty())
            output.launches.push_back(buffer);
        else
            read_launch(device, output, *buffer);
    }
    for (PrintBuffer& buffer : output.buffers) {
        if (!buffer.running.empty()) continue;
        buffer.stream.reset();
        buffer.slots_read = 0;
    }
}

PrintBuffer& buffer_of(Stream& stream, DeviceOutput& output) {
    Device& device = stream.device;
    size_t bytes = std::max(device.limits[cudaLimitPrintfFifoSize], least_print_bytes);
    if (device.is_simulator && bytes == least_print_bytes) bytes = simulated_print_bytes;
    const auto words = static_cast<uint32_t>(std::min(bytes / 4, most_print_words));
    const auto find = [&](auto is_fit) {
        return std::find_if(output.buffers.begin(), output.buffers.end(), [&](PrintBuffer& buffer) {
            return buffer.all_words >= words && is_fit(buffer);
        });
    };
    auto found = find([&](const PrintBuffer& buffer) {
        return buffer.stream.lock().get() == &stream && buffer.slots_taken() < print_slots;
    });
    if (found != output.buffers.end()) return *found;

    read_finished(device, output);
    found = find([](const PrintBuffer& buffer) { return buffer.running.empty(); });
    if (found == output.buffers.end()) {
        char* const start =
            allocate(device, sizeof(PrintHeader) + 4 * size_t(words), Memory::internal).start;
        found = output.buffers.insert(found, {reinterpret_cast<PrintHeader*>(start), words});
        found->is_used = true;
    }
    if (found->is_used) empty_buffer(device, *found);
    found->stream = stream.weak_from_this();
    return *found;
}

}  // namespace

void* take_print_slot(Stream& stream) {
    const PrintBuffer& buffer = buffer_of(stream, device_outputs()[&stream.device]);
    return buffer.header->slots + buffer.slots_taken();
}

void note_printing_launch(Stream& stream, cl::SharedEvent done) {
    DeviceOutput& output = device_outputs()[&stream.device];
    PrintBuffer& buffer = buffer_of(stream, output);
    buffer.running.push_back(std::move(done));
    output.launches.push_back(&buffer);
}

bool has_printing_launches(const Device& device) { return device_outputs().count(&device); }

void print_finished_output(Device& device) {
    const auto entry = device_outputs().find(&device);
    if (entry == device_outputs().end()) return;
    DeviceOutput& output = entry->second;
    try {
        if (!output.launches.empty()) read_finished(device, output);
    } catch (const Failure&) {
        // The device is lost, which its launches report.
        output.launches.clear();
        output.buffers.clear();
    }
    if (!output.text.empty()) {
        const std::string text = std::exchange(output.text, {});
        std::fwrite(text.data(), 1, text.size(), stdout);
        std::fflush(stdout);
    }
    if (std::exchange(output.has_lost_some, false)) {
        std::fputs(
            "cu2cl: kernels printed more than their buffer holds, and the rest is lost; raise "
            "cudaLimitPrintfFifoSize, or synchronise more often\n",
            stderr);
    }
}

void forget_output(Device& device) {
    print_finished_output(device);
    device_outputs().erase(&device);
}

}  // namespace cu2cl
