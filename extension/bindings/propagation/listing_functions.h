// Geometry listed for tools and for drawing.
#pragma once

#include "core/script_call.h"

namespace earshot::rays {

std::span<const ScriptFunction> listingFunctions();

}  // namespace earshot::rays
