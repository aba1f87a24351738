// The renderer as scripts see it. ts/godot/bridge/native.ts declares these functions.
#pragma once

#include "bridge/script_engine.h"

namespace earshot::bridge {

// What the simulation thread may do with a voice.
std::span<const ScriptFunction> voiceFunctions();

void installAudioFunctions(ScriptEngine& engine);

}  // namespace earshot::bridge
