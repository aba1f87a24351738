#pragma once

#include "common/script_call.h"

namespace earshot {

// What a Node-API module exports. Each module defines it.
std::span<const ScriptFunction> scriptFunctions();

}  // namespace earshot
