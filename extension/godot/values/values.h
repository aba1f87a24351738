// What scripts can do with any Variant: make it, call it, read and write its members, and apply operators.
#pragma once

#include "godot/script/realm.h"

namespace earshot::bridge {

void installValues(Realm& realm);

}  // namespace earshot::bridge
