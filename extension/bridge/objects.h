// Godot's objects, and other values that scripts only pass along, as script values. All inside MainScript::enter().
#pragma once

#include <optional>

#include "bridge/main_script.h"

namespace earshot::bridge {

// Defines the wrapper classes and the native functions that reach Godot's objects.
void installObjects(MainScript& script);

// Keeps a RefCounted alive. A node of a script class comes back as its script instance.
Value wrapObject(const Variant& object);
// The `this` of a script class. Godot's object owns it, so it holds no reference in return.
Value wrapOwner(GDExtensionObjectPtr object, const Value& prototype);
Value wrapOpaque(Variant value);
Variant makeCallable(Value function);

// Empty for a value that is no wrapper. Throws for a freed object.
std::optional<Variant> unwrap(const Value& value);

// Null for a freed object, and for any other value.
GDExtensionObjectPtr livingObjectOf(const Value& value);

}  // namespace earshot::bridge
