#include "core/slow_notice.h"

#include <unistd.h>

#include <cstdio>

#include "core/lock.h"

namespace cu2cl {

SlowNotice::SlowNotice(const std::string& device, std::function<bool()> is_compiling) {
    if (!isatty(STDERR_FILENO)) return;
    const auto watch = [=](std::future<void> ended) {
        if (ended.wait_for(std::chrono::seconds(5)) == std::future_status::timeout &&
            is_compiling())
            std::fprintf(stderr, "cu2cl: the driver of %s is still compiling kernels\n",
                         device.c_str());
    };
    hold_all_signals();
    try {
        watcher = std::async(std::launch::async, watch, end.get_future());
    } catch (const std::system_error&) {
        // The build matters more than the notice.
    }
}

}  // namespace cu2cl
