// The script functions of voxel grids. ts/acoustics/kernels.ts describes them.
#pragma once

#include "core/script_call.h"

namespace earshot::rays {

std::span<const ScriptFunction> voxelFunctions();

}  // namespace earshot::rays
