// What a translation's plan asks of the device's driver.
#pragma once

#include "core/devices.h"
#include "kernels/table.h"

namespace cu2cl {

std::string build_options(const Device& device, const Translation& translation);

// Sets the variables that its kernels need, but leaves those that the user has set. This must
// precede the build.
void prepare_environment(const Device& device, const Translation& translation);
// Why the kernel may not run there, or nothing.
std::string unmet_need(const Device& device, const KernelDescription& kernel);
// Says, once, what the kernel must compute in software there.
void announce_slow_forms(const Device& device, const KernelDescription& kernel);

}  // namespace cu2cl
