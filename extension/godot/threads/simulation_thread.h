// The crossing between the main thread and the simulation thread: one request out, one reply back.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge {

// The thread ends when it is stopped, or its handle is dropped.
void installSimulationThread(ScriptEngine& engine);

}  // namespace earshot::bridge
