// The renderer's script functions, and those that join it to Godot's buses and streams.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installAudioFunctions(ScriptEngine& engine);

}  // namespace earshot::bridge
