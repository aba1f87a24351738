// The convolution as scripts see it. ts/bindings/convolution-functions.ts declares these.
#pragma once

#include "core/script_call.h"

namespace earshot::convolution {

std::span<const ScriptFunction> functions();

}  // namespace earshot::convolution
