// Godot's objects, and other values that scripts only pass along, as script values. All inside Realm::enter().
#pragma once

#include <optional>

#include "godot/script/realm.h"

namespace earshot::bridge {

// Defines the wrapper classes and the native functions that reach Godot's objects.
void installObjects(Realm& realm);

// Keeps a RefCounted alive. A node of a script class comes back as its script instance.
Value wrapObject(const Variant& object);
// The `this` of a script class. Godot's object owns it, so it holds no reference in return.
Value wrapOwner(GDExtensionObjectPtr object, const Value& prototype);
// For a game it has the members of its type.
Value wrapOpaque(Variant value);
// With an object, Godot disconnects it when that is freed.
Variant makeCallable(Value function, GDObjectInstanceID object = 0);

// Empty for a value that is no wrapper. Throws for a freed object.
std::optional<Variant> unwrap(const Value& value);

// Null for a freed object, and for any other value.
GDExtensionObjectPtr livingObjectOf(const Value& value);

}  // namespace earshot::bridge
