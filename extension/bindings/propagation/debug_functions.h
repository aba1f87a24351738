// What the debug tools draw, read from the simulation's own world and rays. ts/acoustics/kernels.ts describes the rows.
#pragma once

#include "core/script_call.h"

namespace earshot::rays {

std::span<const ScriptFunction> debugFunctions();

}  // namespace earshot::rays
