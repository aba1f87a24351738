// Constructs, converts and calls Variants.
#include "godot/api/variant.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "method_hashes.h"

namespace earshot::bridge {
namespace {

std::string describe(const std::string& method, const GDExtensionCallError& error) {
  switch (error.error) {
    case GDEXTENSION_CALL_ERROR_INVALID_METHOD:
      return method == "call" ? "names a method that does not exist" : "does not exist";
    case GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT:
      return "got a wrong type as argument " + std::to_string(error.argument + 1);
    case GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS:
    case GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS:
      return "takes " + std::to_string(error.expected) + " arguments";
    default:
      return "cannot be called on this value";
  }
}

}  // namespace

std::string nameOf(VariantType type) {
  const String name;
  godot.variant_get_type_name(type, name.ptr());
  return Variant::from(GDEXTENSION_VARIANT_TYPE_STRING, name.ptr()).text();
}

Variant Variant::from(VariantType type, const void* value) {
  if (type == GDEXTENSION_VARIANT_TYPE_NIL) return *static_cast<const Variant*>(value);
  Variant result;
  godot.variantFrom[type](&result, const_cast<void*>(value));
  return result;
}

Variant Variant::ofBytes(std::span<const uint8_t> bytes) {
  Variant sized = empty(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  sized.call("resize", {ofInt(static_cast<int64_t>(bytes.size()))});
  PackedBytes packed(std::move(sized));
  if (!bytes.empty()) std::memcpy(godot.packed_byte_array_operator_index(packed.array, 0), bytes.data(), bytes.size());
  return from(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, packed.array);
}

Variant Variant::empty(VariantType type) {
  Variant result;
  GDExtensionCallError error{};
  godot.variant_construct(type, &result, nullptr, 0, &error);
  return result;
}

Variant Variant::convertedTo(VariantType target) const {
  if (target == GDEXTENSION_VARIANT_TYPE_NIL || target == type()) return *this;
  if (target == GDEXTENSION_VARIANT_TYPE_OBJECT && type() == GDEXTENSION_VARIANT_TYPE_NIL) return ofObject(nullptr);
  Variant result;
  GDExtensionCallError error{};
  const GDExtensionConstVariantPtr self = this;
  godot.variant_construct(target, &result, &self, 1, &error);
  if (error.error != GDEXTENSION_CALL_OK) {
    throw std::invalid_argument("cannot convert " + text() + " to " + nameOf(target));
  }
  return result;
}

std::string Variant::text() const {
  const String string;
  godot.variant_stringify(this, string.ptr());
  // Godot allocates to make UTF-8, which most names need not pay for.
  char32_t codes[64];
  const size_t count = godot.string_to_utf32_chars(string.ptr(), codes, std::size(codes));
  if (count <= std::size(codes) && std::all_of(codes, codes + count, [](char32_t code) { return code < 128; }))
    return {codes, codes + count};
  std::string utf8(godot.string_to_utf8_chars(string.ptr(), nullptr, 0), '\0');
  godot.string_to_utf8_chars(string.ptr(), utf8.data(), static_cast<GDExtensionInt>(utf8.size()));
  return utf8;
}

GDExtensionObjectPtr Variant::object() const {
  const GDObjectInstanceID id = objectId();
  return id ? godot.object_get_instance_from_id(id) : nullptr;
}

Variant Variant::at(const Variant& key) const {
  Variant item;
  GDExtensionBool isThere = false;
  godot.variant_get(this, &key, &item, &isThere);
  return item;
}

Variant Variant::call(const StringName& method, std::span<const Variant> arguments) {
  GDExtensionConstVariantPtr few[8];
  std::vector<GDExtensionConstVariantPtr> many(arguments.size() > std::size(few) ? arguments.size() : 0);
  GDExtensionConstVariantPtr* pointers = many.empty() ? few : many.data();
  for (size_t index = 0; index < arguments.size(); ++index) pointers[index] = &arguments[index];
  Variant result;
  GDExtensionCallError error{};
  godot.variant_call(this, method.ptr(), pointers, std::ssize(arguments), &result, &error);
  if (error.error != GDEXTENSION_CALL_OK) {
    const std::string name = ofName(method.ptr()).text();
    throw std::invalid_argument(name + "() " + describe(name, error));
  }
  return result;
}

Variant Variant::call(std::string_view method, std::initializer_list<Variant> arguments) {
  return call(StringName(method), {arguments.begin(), arguments.size()});
}

GDExtensionObjectPtr constructExtended(const StringName& nativeBase, const StringName& className, void* instance) {
  GDExtensionObjectPtr object = godot.classdb_construct_object2(nativeBase.ptr());
  godot.object_set_instance(object, className.ptr(), instance);
  return object;
}

// A pointer call, because a Variant of a RefCounted that nobody holds yet would free it.
void notifyPostInitialize(GDExtensionObjectPtr object) {
  static const BoundMethod<void(int64_t, GDExtensionBool)> notification(EARSHOT_METHOD(Object, notification));
  constexpr int64_t kPostInitialize = 0;
  notification(object, kPostInitialize, false);
}

}  // namespace earshot::bridge
