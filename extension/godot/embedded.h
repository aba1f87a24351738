// Files that the build puts inside the library, so that an export needs nothing beside it.
#pragma once

#include "godot/script/script_engine.h"

namespace earshot::bridge::embedded {

// tools/codegen/embed.ts writes the definitions.
std::string_view mainCode();
std::string_view mainSourceMap();
std::string_view simulationCode();
std::string_view simulationSourceMap();
std::string_view gameCode();
std::string_view hrtf();
std::string_view reverbShader();
std::string_view reflectionsShader();
std::string_view ambienceShader();

inline Bundle mainBundle() { return {"main.js", mainCode(), mainSourceMap()}; }
inline Bundle simulationBundle() { return {"simulation.js", simulationCode(), simulationSourceMap()}; }

}  // namespace earshot::bridge::embedded
