// Registers classes that are written in TypeScript as real Godot classes.
#pragma once

#include "godot/script/realm.h"

namespace earshot::bridge {

// Defines `native.registerClass`, which takes the ClassInfo of ts/bindings/native.ts.
void installScriptClasses(ScriptEngine& engine);
void unregisterScriptClasses();

}  // namespace earshot::bridge
