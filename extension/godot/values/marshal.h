// Variants to script values and back, inside Realm::enter(). ts/bindings/values.ts has the script types.
#pragma once

#include "godot/api/variant.h"
#include "godot/script/script_value.h"

namespace earshot::bridge {

Value toScript(const Variant& variant);
Variant toVariant(const Value& value);
// What a function has returned to Godot. NIL takes any type.
Variant resultToVariant(const Value& function, const Value& result, VariantType type = GDEXTENSION_VARIANT_TYPE_NIL);

}  // namespace earshot::bridge
