// Script classes as real Godot classes.
#pragma once

#include "bridge/realm.h"

namespace earshot::bridge {

// Defines `native.registerClass`, which takes the ClassInfo of ts/godot/bridge/native.ts.
void installScriptClasses(ScriptEngine& engine);
void unregisterScriptClasses();

}  // namespace earshot::bridge
