// Keeps the host's memory and a copy of it on a device alike. Both may be written meanwhile, so
// each side gets only what the other has changed.
#pragma once

#include <vector>

#include "core/devices.h"

namespace cu2cl {

class Mirror {
public:
    Mirror(Device& device, char* on_device, char* on_host, size_t bytes)
        : device(device), on_device(on_device), on_host(on_host), bytes(bytes) {}

    // Before commands use the copy. Both wait for the device's service queue, and no command of
    // another queue may be using the copy.
    void send(bool will_be_written);
    // Before the host uses what those commands wrote.
    void fetch();

private:
    bool has_host_changed(size_t start) const;

    Device& device;
    char *const on_device, *const on_host;
    const size_t bytes;
    // What the copy held when it was last sent or fetched. Empty before that.
    std::vector<char> known;
    bool may_be_written = false;
};

}  // namespace cu2cl
