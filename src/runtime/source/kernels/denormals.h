// Mesa's rusticl reports no denormal floats on any device, though some compute with them.
#pragma once

#include "core/devices.h"

namespace cu2cl {

// Whether the operators do, by a trial on the open device. If so, it says once that the driver's
// math functions may not.
bool keeps_denormals_unpromised(const Device& device);

}  // namespace cu2cl
