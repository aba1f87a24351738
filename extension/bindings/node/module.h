// What each Node-API module defines, so that module.cpp can export its script functions.
#pragma once

#include "core/script_call.h"

namespace earshot {

// What a Node-API module exports. Each module defines it.
std::span<const ScriptFunction> scriptFunctions();

inline std::vector<ScriptFunction> joined(std::span<const ScriptFunction> first,
                                          std::span<const ScriptFunction> second) {
  std::vector<ScriptFunction> all(first.begin(), first.end());
  all.insert(all.end(), second.begin(), second.end());
  return all;
}

}  // namespace earshot
