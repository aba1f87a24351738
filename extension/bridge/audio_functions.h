// The renderer as scripts see it. ts/godot/bridge/native.ts declares these functions.
#pragma once

#include "bridge/script_engine.h"

namespace earshot::bridge {

void installAudioFunctions(ScriptEngine& engine);

}  // namespace earshot::bridge
