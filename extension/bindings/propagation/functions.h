#pragma once

#include "core/script_call.h"

namespace earshot::rays {

// The functions that ts/acoustics/kernels.ts declares.
std::span<const ScriptFunction> kernels();

}  // namespace earshot::rays
