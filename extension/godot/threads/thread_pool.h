// Threads that run the kernels which would hold a frame too long.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installThreadPool(ScriptEngine& engine, std::span<const ScriptFunction> kernels);

}  // namespace earshot::bridge
