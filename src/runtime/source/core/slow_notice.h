// Tells someone at a terminal why the program has stood still for a while.
#pragma once

#include <functional>
#include <future>
#include <string>

namespace cu2cl {

class SlowNotice {
public:
    // Says once that the driver is compiling, if this lives for some seconds and
    // `is_compiling` then holds. That is called in another thread, without the lock.
    explicit SlowNotice(
        const std::string& device, std::function<bool()> is_compiling = [] { return true; });
    ~SlowNotice() { end.set_value(); }

private:
    std::promise<void> end;
    std::future<void> watcher;
};

}  // namespace cu2cl
