// Reads where many nodes are in one call. One at a time, a script spends most of its time on wrapping the answers.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installPoses(ScriptEngine& engine);

}  // namespace earshot::bridge
