// The table of all the script functions of geometry and propagation.
#pragma once

#include "core/script_call.h"

namespace earshot::rays {

// The functions that ts/acoustics/kernels.ts declares.
std::span<const ScriptFunction> kernels();

}  // namespace earshot::rays
