// Lends Godot's packed arrays to kernels without copying them.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installBuffers(ScriptEngine& engine);

}  // namespace earshot::bridge
