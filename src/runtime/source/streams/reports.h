// Hidden buffers of the lifetime `until_failure`. Each pending launch has its own, so that a
// failure has a kernel's name. No launch that succeeds changes one, so they are lent round a ring.
#pragma once

#include <optional>

#include "core/devices.h"
#include "kernels/table.h"

namespace cu2cl {

// A buffer that one launch has.
struct Report {
    const VariableDescription* variable;
    char* address;
};

// What the steps after a launch have found in one.
struct ReportedFailure {
    LaunchStep::Cause cause;
    std::string message;
};

// One stream's.
class Reports {
public:
    // So many may be lent at a time.
    static constexpr size_t capacity = 256;

    Reports() = default;
    Reports(const Reports&) = delete;
    ~Reports();

    Report lend(Device& device, const VariableDescription& variable);
    // Takes the steps of each, whose launches have ended.
    std::vector<std::optional<ReportedFailure>> read(Device& device,
                                                     const std::vector<Report>& reports) const;
    // Before a reset frees their memory.
    void forget() { rings.clear(); }

private:
    struct Ring {
        char* start = nullptr;
        size_t stride = 0, lent = 0;
    };
    // By the size and the initial bytes of a buffer.
    std::map<std::pair<size_t, std::string>, Ring> rings;
};

}  // namespace cu2cl
