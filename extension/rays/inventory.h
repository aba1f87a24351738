// Geometry listed for tools and for drawing.
#pragma once

#include "common/script_call.h"

namespace earshot::rays {

std::span<const ScriptFunction> inventoryKernels();

}  // namespace earshot::rays
