// The unused parts of a range of offsets, of which the lowest that fits is taken first.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

namespace cu2cl {

class FreeRanges {
public:
    std::optional<size_t> take(size_t bytes) {
        for (const auto [start, end] : ends) {
            if (end - start < bytes) continue;
            ends.erase(start);
            if (start + bytes < end) ends[start + bytes] = end;
            return start;
        }
        return {};
    }

    void add(size_t start, size_t bytes) {
        size_t end = start + bytes;
        if (const auto next = ends.extract(end)) end = next.mapped();
        const auto after = ends.upper_bound(start);
        const bool joins = after != ends.begin() && std::prev(after)->second == start;
        ends[joins ? std::prev(after)->first : start] = end;
    }

private:
    // By their starts.
    std::map<size_t, size_t> ends;
};

}  // namespace cu2cl
