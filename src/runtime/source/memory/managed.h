// Managed memory that is not fine-grained. It stays mapped on the
// host, is unmapped (lent) for a command that may touch it, and is mapped again once the host can
// know that such a command is done. These functions ignore all other memory.
#pragma once

#include "memory/memory.h"

namespace cu2cl {

void add_managed(Allocation& allocation);
void remove_managed(Allocation& allocation);

// What a kernel of this stream may reach without being given it: not what is attached elsewhere.
std::vector<Allocation*> managed_for(const Stream& stream);

// While it lives, no stream may borrow what this one has used. A host function needs that.
class ManagedHold {
public:
    explicit ManagedHold(Stream& stream);
    ~ManagedHold() { end.set_value(); }

private:
    std::promise<void> end;
};
bool is_held(const Allocation& allocation);
// Waits for one of its holds, if it has any, and tells whether it did.
bool await_hold(const Allocation& allocation);

// For the stream's next command. The memory must not be held, and any mirror must have been sent.
void lend(Stream& stream, Allocation& allocation);
// See `collect`.
bool return_managed(Device& device, bool may_wait);
// Waits until the host has this memory, and tells whether it had to.
bool reclaim(Allocation& allocation);

}  // namespace cu2cl
