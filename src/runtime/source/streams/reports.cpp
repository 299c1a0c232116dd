// Lends launches their hidden buffers, and takes the plan's steps on what they leave there.
#include "streams/reports.h"

#include <algorithm>
#include <cstring>

#include "memory/memory.h"

namespace cu2cl {
namespace {

// As for any allocation.
constexpr size_t report_alignment = 256;

uint32_t word_at(const char* bytes) {
    uint32_t word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

std::string spell(const MessagePart& part, const char* bytes) {
    const char* const start = bytes + part.offset;
    if (part.kind == MessagePart::number) return std::to_string(word_at(start));
    if (part.kind == MessagePart::text) return {start, strnlen(start, part.size)};
    return part.words;
}

std::optional<ReportedFailure> take_steps(const VariableDescription& variable, const char* bytes) {
    for (const LaunchStep& step : variable.after_launch) {
        if (step.kind != LaunchStep::fail || word_at(bytes + step.offset) != step.value) continue;
        std::string message;
        for (const MessagePart& part : step.message) message += spell(part, bytes);
        return ReportedFailure{step.cause, message};
    }
    return {};
}

}  // namespace

Reports::~Reports() {
    for (const auto& [contents, ring] : rings) {
        if (ring.start) release(ring.start);
    }
}

Report Reports::lend(Device& device, const VariableDescription& variable) {
    Ring& ring = rings[{variable.bytes, std::string(variable.initial_bytes)}];
    if (!ring.start) {
        ring.stride = (variable.bytes + report_alignment - 1) / report_alignment * report_alignment;
        std::string bytes(capacity * ring.stride, '\0');
        for (size_t offset = 0; offset < bytes.size(); offset += ring.stride)
            variable.initial_bytes.copy(&bytes[offset], variable.bytes);
        ring.start = allocate(device, bytes.size(), Memory::internal).start;
        transfer(device, ring.start, bytes.data(), bytes.size());
    }
    return {&variable, ring.start + ring.lent++ % capacity * ring.stride};
}

std::vector<std::optional<ReportedFailure>> Reports::read(
    Device& device, const std::vector<Report>& reports) const {
    std::vector<std::optional<ReportedFailure>> failures(reports.size());
    // One transfer serves all of a ring.
    for (const auto& [contents, ring] : rings) {
        char *first = ring.start + capacity * ring.stride, *end = ring.start;
        std::vector<size_t> indices;
        for (size_t index = 0; index < reports.size(); index++) {
            char* const address = reports[index].address;
            if (address < ring.start || address >= ring.start + capacity * ring.stride) continue;
            first = std::min(first, address);
            end = std::max(end, address + ring.stride);
            indices.push_back(index);
        }
        if (indices.empty()) continue;
        std::string bytes(end - first, '\0');
        transfer(device, bytes.data(), first, bytes.size());
        for (size_t index : indices) {
            const auto& [variable, address] = reports[index];
            failures[index] = take_steps(*variable, &bytes[address - first]);
        }
    }
    return failures;
}

}  // namespace cu2cl
