// Godot's physics as a ray caster for the probe and the sky fan. Main thread only, and only while it can be queried.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installPhysicsRayCaster(ScriptEngine& engine);

}  // namespace earshot::bridge
