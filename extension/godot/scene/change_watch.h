// Polls getters for changes that Godot does not signal. Scripts say what to ask, and hear only of what changed.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installWatch(ScriptEngine& engine);

}  // namespace earshot::bridge
