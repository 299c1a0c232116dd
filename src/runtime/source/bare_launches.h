// Launches that tell NVIDIA's driver of no memory, and what they must know of other commands.
#pragma once

#include "modules.h"

namespace cu2cl {

bool suits_bare_launches(const Device& device);

// These end the device's bare launches when a program leaves the conditions that were tested.
void note_command(const Stream& stream);
void note_allocation(const Allocation& allocation);
void note_release(const Allocation& allocation);

// Precedes a copy or a fill, after which a launch must name the allocation again.
void forget_declaration(Allocation& allocation);

// The memory that one launch uses.
class MemoryUses {
public:
    explicit MemoryUses(Device& device) : device(device) {}
    void add(const void* pointer, bool is_written);
    void add_everything() { is_everything = true; }

    bool may_be_bare() const { return device.bare_launches.are_allowed && !has_news(); }
    // Follows the launch, once the driver has taken it.
    void note_declared();

private:
    bool has_news() const;

    Device& device;
    bool is_everything = false;
    // What the driver does not know yet.
    std::vector<std::pair<Allocation*, Declared>> news;
};

// The kernel for a launch that declares nothing, once there is one.
KernelObject* bare_object(LoadedModule& module, Variant& variant, const KernelDescription& kernel,
                          const std::string& forms);

}  // namespace cu2cl
