// Reads what a script has thrown, and where. None of these functions throws in turn.
#pragma once

#include "godot/script/script_value.h"

namespace earshot::bridge {

std::string textOfThrown(const Value& thrown);

// QuickJS's note of where the last value was thrown, which this clears. Undefined where there is none.
Value takeThrowSite(JSContext* context);

// The same for the line that is running.
Value currentSite(JSContext* context);

// From the line at fault outwards. A value that is no Error has no stack, and `throwSite` stands in.
std::string stackOfThrown(const Value& thrown, const Value& throwSite);

}  // namespace earshot::bridge
