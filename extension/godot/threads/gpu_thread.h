// A thread that owns the GPU, so that neither its start nor a hang holds up the simulation for long.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

void installGpu(ScriptEngine& engine);

}  // namespace earshot::bridge
