// Where nodes are in the level: in the game's units, from an origin that stays with the level when a game shifts it.
#pragma once

#include <array>
#include <optional>

#include "geometry/vec.h"
#include "godot/script/script_engine.h"

#include "godot/api/variant.h"

namespace earshot::bridge {

// The basis by rows, and then the origin.
using GodotTransform = std::array<float, 12>;

rays::Transform transformOf(const GodotTransform& floats);
Value toScript(const rays::Transform& transform);
rays::Vec3 vectorOf(const Value& vector);

// Where the game's origin is in the level.
const rays::Vec3& levelOffset();
// Of a Node3D. Empty for null, and for one that is not in the tree.
std::optional<rays::Transform> placeOf(GDExtensionObjectPtr node);
// Whether they differ by no more than shifts may have rounded them.
bool isSamePlace(const rays::Transform& a, const rays::Transform& b);

void installNodePlaces(ScriptEngine& engine);

}  // namespace earshot::bridge
