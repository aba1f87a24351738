// The script functions that compare colliders with what is drawn. ts/bindings/visual-kernels.ts describes them.
#pragma once

#include "core/script_call.h"

namespace earshot::rays {

std::span<const ScriptFunction> visualFunctions();

}  // namespace earshot::rays
