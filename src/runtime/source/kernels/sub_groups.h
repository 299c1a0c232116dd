// Confirms what `support/sub_groups.cl` counts on, where a build has put warps on sub-groups.
#pragma once

#include "kernels/modules.h"

namespace cu2cl {

bool is_built_for_sub_groups(const LoadedModule& module);
// Whether the driver cuts such a work-group into sub-groups that are one or two warps each.
bool has_whole_sub_groups(Kernel& kernel, dim3 block);

}  // namespace cu2cl
