// The calls of GDExtension that only the editor answers.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installEditor(ScriptEngine& engine);

}  // namespace earshot::bridge
