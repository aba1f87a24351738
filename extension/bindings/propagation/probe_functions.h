// The script functions of the probe and the sky fan. ts/acoustics/kernels.ts describes them.
#pragma once

#include "core/script_call.h"

namespace earshot::rays {

std::span<const ScriptFunction> probeFunctions();

}  // namespace earshot::rays
