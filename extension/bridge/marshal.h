// Variants to script values and back, inside Realm::enter(). ts/godot/bridge/values.ts has the script types.
#pragma once

#include "bridge/script_value.h"
#include "bridge/variant.h"

namespace earshot::bridge {

Value toScript(const Variant& variant);
Variant toVariant(const Value& value);
// What a function has returned to Godot. NIL takes any type.
Variant resultToVariant(const Value& function, const Value& result, VariantType type = GDEXTENSION_VARIANT_TYPE_NIL);

}  // namespace earshot::bridge
