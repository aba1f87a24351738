// Polls getters for changes that Godot does not signal, which from a script would cost ten times as much. Scripts say
// what to poll, and hear only of what changed.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installChangeWatch(ScriptEngine& engine);

}  // namespace earshot::bridge
