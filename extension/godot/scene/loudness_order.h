// Ranks many players by how loud they are at the listener, in one call.
#pragma once

#include "core/script_call.h"

namespace earshot::bridge {

// Sorts rows of poses by the level that their distance curves give at the listener. Returns how many are in range.
void orderByLoudness(ScriptCall& call);

}  // namespace earshot::bridge
