// The script engine of a game's own TypeScript. It has Godot's API, and none of the addon's native functions.
//
// The two engines share no values, so the game's memory limit and watchdog never stop the addon's scripts.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

// Defines `native.startGameRealm` and `native.releaseGameCallables` for the addon, which reads the bundle.
void installGameRealm(ScriptEngine& addon);

}  // namespace earshot::bridge
