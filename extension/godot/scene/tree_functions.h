// The script functions that follow the scene tree. ts/bindings/scene-functions.ts describes them.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installTreeFunctions(ScriptEngine& engine);

}  // namespace earshot::bridge
