// The layouts that the runtime shares with the device library.
#pragma once
#pragma GCC system_header

#include <cu2cl/shared/textures/description.h>
