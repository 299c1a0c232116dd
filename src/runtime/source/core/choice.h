// Which of the machine's OpenCL devices the program sees.
#pragma once

#include "core/devices.h"

namespace cu2cl {

// The best usable device, and then the others of its platform and kind; or fails with the reason.
// Only what tells them apart is filled in.
std::vector<Device> choose_devices();

}  // namespace cu2cl
