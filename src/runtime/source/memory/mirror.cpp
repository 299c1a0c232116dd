#include "memory/mirror.h"

#include <algorithm>
#include <cstring>

#include "memory/device_memory.h"

namespace cu2cl {
namespace {

constexpr size_t page_bytes = 4096;
// Changes that are no further apart are sent as one, and so much is fetched at a time.
constexpr size_t widest_gap = 256 << 10, fetched_bytes = 16 << 20;

// The host may be writing other bytes than the commands use, which nothing relies on.
__attribute__((no_sanitize("thread"))) void read_host(char* to, const volatile char* from,
                                                      size_t bytes) {
    using Word = uint64_t __attribute__((aligned(1), may_alias));
    size_t at = 0;
    for (; at + sizeof(Word) <= bytes; at += sizeof(Word))
        *reinterpret_cast<Word*>(to + at) = *reinterpret_cast<const volatile Word*>(from + at);
    for (; at < bytes; at++) to[at] = from[at];
}

void write_changes(volatile char* to, const char* before, const char* after, size_t bytes) {
    for (size_t start = 0; start < bytes; start += page_bytes) {
        const size_t end = std::min(start + page_bytes, bytes);
        if (std::memcmp(before + start, after + start, end - start) == 0) continue;
        for (size_t at = start; at < end; at++) {
            if (before[at] != after[at]) to[at] = after[at];
        }
    }
}

}  // namespace

// Of the page that starts here.
bool Mirror::has_host_changed(size_t start) const {
    char page[page_bytes];
    const size_t size = std::min(page_bytes, bytes - start);
    read_host(page, on_host + start, size);
    return std::memcmp(page, &known[start], size) != 0;
}

void Mirror::send(bool will_be_written) {
    // As starts and ends.
    std::vector<std::pair<size_t, size_t>> changes;
    for (size_t start = 0; start < known.size(); start += page_bytes) {
        if (!has_host_changed(start)) continue;
        if (changes.empty() || start - changes.back().second > widest_gap)
            changes.push_back({start, start});
        changes.back().second = std::min(start + page_bytes, bytes);
    }
    if (known.empty()) changes.push_back({0, bytes});
    known.resize(bytes);
    // Whole pages are sent, so they must have the device's changes too.
    if (!changes.empty()) fetch();
    for (const auto& [start, end] : changes) {
        read_host(&known[start], on_host + start, end - start);
        cl::check(device.memory->write(on_device + start, &known[start], end - start),
                  "copying the host's memory");
    }
    may_be_written |= will_be_written;
}

void Mirror::fetch() {
    if (!may_be_written) return;
    std::vector<char> now(std::min(bytes, fetched_bytes));
    for (size_t start = 0; start < bytes; start += now.size()) {
        const size_t size = std::min(now.size(), bytes - start);
        cl::check(device.memory->read(now.data(), on_device + start, size),
                  "copying back the host's memory");
        write_changes(on_host + start, &known[start], now.data(), size);
        std::memcpy(&known[start], now.data(), size);
    }
    may_be_written = false;
}

}  // namespace cu2cl
