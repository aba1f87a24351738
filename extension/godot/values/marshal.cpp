// Converts each Variant type to a script value and back.
#include "godot/values/marshal.h"

#include <array>
#include <cmath>

#include "godot/values/objects.h"

namespace earshot::bridge {
namespace {

constexpr int64_t kMaxSafeInteger = (int64_t{1} << 53) - 1;
constexpr const char* kAxes[] = {"x", "y", "z"};
// Of nesting. A value that holds itself would never end. Chosen by hand: more allows deeper data, and takes more stack.
constexpr int kMaxDepth = 64;

JSContext* context() { return Realm::get().engine.context(); }
Value newObject() { return {context(), JS_NewObject(context())}; }

Value vectorToScript(const float* components, int stride = 1) {
  Value vector = newObject();
  for (int axis = 0; axis < 3; ++axis) {
    JS_DefinePropertyValue(context(), vector.raw(), Realm::get().axes[axis],
                           JS_NewFloat64(context(), components[axis * stride]), JS_PROP_C_W_E);
  }
  return vector;
}

// Godot stores a basis by rows and names its columns.
Value basisToScript(const float* rows) {
  Value basis = newObject();
  for (int axis = 0; axis < 3; ++axis) basis.set(kAxes[axis], vectorToScript(rows + axis, 3));
  return basis;
}

Value transformToScript(const std::array<float, 12>& rowsThenOrigin) {
  Value transform = newObject();
  transform.set("basis", basisToScript(rowsThenOrigin.data()));
  transform.set("origin", vectorToScript(&rowsThenOrigin[9]));
  return transform;
}

void readVector(const Value& vector, float* components, int stride = 1) {
  for (int axis = 0; axis < 3; ++axis) components[axis * stride] = static_cast<float>(vector[kAxes[axis]].number());
}

int64_t sizeOf(Variant container) { return container.call("size").as<int64_t>(); }

Value packedToScript(Variant packed, Element element) {
  if (element != Element::bytes) packed = packed.call("to_byte_array");
  return newTypedArray(context(), element, PackedBytes(Variant(packed)).bytes());
}

Variant typedArrayToVariant(const Value& value) {
  const auto [element, source] = value.typedArray();
  Variant packed = Variant::ofBytes(source);
  constexpr const char* kConversions[] = {nullptr, "to_int32_array", "to_float32_array", "to_float64_array"};
  return element == Element::bytes ? packed : packed.call(kConversions[static_cast<int>(element)]);
}

Variant itemAt(const Variant& list, int64_t index) {
  Variant item;
  GDExtensionBool valid = false, outOfBounds = false;
  godot.variant_get_indexed(&list, index, &item, &valid, &outOfBounds);
  return item;
}

Value toScript(const Variant& variant, int depth);

Value listToScript(const Variant& list, int depth) {
  Value array(context(), JS_NewArray(context()));
  for (int64_t i = 0, size = sizeOf(list); i < size; ++i) array.setAt(i, toScript(itemAt(list, i), depth + 1));
  return array;
}

Value mapToScript(Variant dictionary, int depth) {
  const Value keys = listToScript(dictionary.call("keys"), depth),
              items = listToScript(dictionary.call("values"), depth);
  Value map(context(), JS_CallConstructor(context(), Realm::get().engine.global("Map").raw(), 0, nullptr));
  const std::vector<Value> keyList = keys.items(), itemList = items.items();
  for (size_t i = 0; i < keyList.size(); ++i) map["set"].call(map, std::array{keyList[i], itemList[i]});
  return map;
}

bool isText(const Variant& value) {
  return value.type() == GDEXTENSION_VARIANT_TYPE_STRING || value.type() == GDEXTENSION_VARIANT_TYPE_STRING_NAME;
}

Value dictionaryToScript(const Variant& dictionary, int depth) {
  Value object = newObject();
  // A dictionary's iterator is its key.
  Variant key;
  GDExtensionBool isIterable = false;
  for (bool hasKey = godot.variant_iter_init(&dictionary, &key, &isIterable); hasKey;
       hasKey = godot.variant_iter_next(&dictionary, &key, &isIterable)) {
    if (!isText(key) && Realm::get().isGame()) return mapToScript(dictionary, depth);
    JS_DefinePropertyValueStr(context(), object.raw(), key.text().c_str(),
                              toScript(dictionary.at(key), depth + 1).release(), JS_PROP_C_W_E);
  }
  return object;
}

// The addon computes with these as plain data. A game wants Godot's own methods on them.
bool isGeometric(VariantType type) {
  return (type >= GDEXTENSION_VARIANT_TYPE_VECTOR2 && type <= GDEXTENSION_VARIANT_TYPE_PROJECTION) ||
         type == GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY || type == GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY;
}

Value toScript(const Variant& variant, int depth) {
  if (depth > kMaxDepth) throw std::invalid_argument("a value is nested too deeply");
  if (Realm::get().isGame() && isGeometric(variant.type())) return wrapOpaque(variant);
  switch (variant.type()) {
    case GDEXTENSION_VARIANT_TYPE_NIL:
      return {context(), JS_NULL};
    case GDEXTENSION_VARIANT_TYPE_BOOL:
      return {context(), JS_NewBool(context(), variant.as<GDExtensionBool>())};
    case GDEXTENSION_VARIANT_TYPE_INT: {
      const auto integer = variant.as<int64_t>();
      const bool isSafe = integer >= -kMaxSafeInteger && integer <= kMaxSafeInteger;
      return {context(), isSafe ? JS_NewInt64(context(), integer) : JS_NewBigInt64(context(), integer)};
    }
    case GDEXTENSION_VARIANT_TYPE_FLOAT:
      return {context(), JS_NewFloat64(context(), variant.as<double>())};
    case GDEXTENSION_VARIANT_TYPE_STRING:
    case GDEXTENSION_VARIANT_TYPE_STRING_NAME:
    case GDEXTENSION_VARIANT_TYPE_NODE_PATH:
      return newText(context(), variant.text());
    case GDEXTENSION_VARIANT_TYPE_VECTOR3:
      return vectorToScript(variant.as<std::array<float, 3>>().data());
    case GDEXTENSION_VARIANT_TYPE_VECTOR3I:
      return toScript(variant.convertedTo(GDEXTENSION_VARIANT_TYPE_VECTOR3), depth);
    case GDEXTENSION_VARIANT_TYPE_PLANE: {
      const auto normalThenD = variant.as<std::array<float, 4>>();
      Value plane = newObject();
      plane.set("normal", vectorToScript(normalThenD.data()));
      plane.set("d", Value(context(), JS_NewFloat64(context(), normalThenD[3])));
      return plane;
    }
    case GDEXTENSION_VARIANT_TYPE_BASIS:
      return basisToScript(variant.as<std::array<float, 9>>().data());
    case GDEXTENSION_VARIANT_TYPE_TRANSFORM3D:
      return transformToScript(variant.as<std::array<float, 12>>());
    case GDEXTENSION_VARIANT_TYPE_OBJECT:
      return wrapObject(variant);
    case GDEXTENSION_VARIANT_TYPE_DICTIONARY:
      return dictionaryToScript(variant, depth);
    case GDEXTENSION_VARIANT_TYPE_ARRAY:
    case GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY:
      return listToScript(variant, depth);
    case GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY:
      return packedToScript(variant, Element::bytes);
    case GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY:
      return packedToScript(variant, Element::int32);
    case GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY:
    case GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY:
    case GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY:
      return packedToScript(variant, Element::float32);
    case GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT64_ARRAY:
      return packedToScript(variant, Element::float64);
    default:
      return wrapOpaque(variant);
  }
}

Variant numberToVariant(double number) {
  const bool isWhole = std::abs(number) <= kMaxSafeInteger && number == std::trunc(number);
  return isWhole ? Variant::ofInt(static_cast<int64_t>(number))
                 : Variant::from(GDEXTENSION_VARIANT_TYPE_FLOAT, &number);
}

Variant toVariant(const Value& value, int depth);

void setEntry(Variant& dictionary, const Variant& key, const Variant& item) {
  GDExtensionBool valid = false;
  godot.variant_set_keyed(&dictionary, &key, &item, &valid);
}

Variant mapToVariant(const Value& map, int depth) {
  Variant dictionary = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
  const Value arrays = Realm::get().engine.global("Array");
  for (const Value& entry : arrays["from"].call(arrays, {&map, 1}).items())
    setEntry(dictionary, toVariant(entry["0"], depth + 1), toVariant(entry["1"], depth + 1));
  return dictionary;
}

// An object of the addon's with exactly the members of a Vector3 or a Transform3D is one. Any other is a Dictionary.
Variant recordToVariant(const Value& record, int depth) {
  const auto entries = record.entries();
  const auto has = [&](const char* name) { return !Realm::get().isGame() && !record[name].isNullish(); };
  std::array<float, 12> floats{};
  if (entries.size() == 3 && has("x") && has("y") && has("z")) {
    readVector(record, floats.data());
    return Variant::from(GDEXTENSION_VARIANT_TYPE_VECTOR3, floats.data());
  }
  if (entries.size() == 2 && has("basis") && has("origin")) {
    for (int axis = 0; axis < 3; ++axis) readVector(record["basis"][kAxes[axis]], &floats[axis], 3);
    readVector(record["origin"], &floats[9]);
    return Variant::from(GDEXTENSION_VARIANT_TYPE_TRANSFORM3D, floats.data());
  }
  Variant dictionary = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
  for (const auto& [name, item] : entries) setEntry(dictionary, Variant::ofString(name), toVariant(item, depth + 1));
  return dictionary;
}

Variant toVariant(const Value& value, int depth) {
  if (depth > kMaxDepth) throw std::invalid_argument("a value is nested too deeply");
  const JSValueConst raw = value.raw();
  if (value.isNullish()) return {};
  if (JS_IsBool(raw)) {
    const GDExtensionBool truth = value.truth();
    return Variant::from(GDEXTENSION_VARIANT_TYPE_BOOL, &truth);
  }
  if (JS_IsNumber(raw)) return numberToVariant(value.number());
  if (JS_IsBigInt(raw)) {
    int64_t integer = 0;
    JS_ToBigInt64(context(), &integer, raw);
    return Variant::ofInt(integer);
  }
  if (JS_IsString(raw)) return Variant::ofString(value.text());
  if (std::optional<Variant> wrapped = unwrap(value)) return std::move(*wrapped);
  if (JS_IsFunction(context(), raw)) return makeCallable(value);
  if (value.isTypedArray()) return typedArrayToVariant(value);
  if (JS_IsMap(raw)) return mapToVariant(value, depth);
  if (!JS_IsArray(raw)) return recordToVariant(value, depth);
  Variant array = Variant::empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
  for (const Value& item : value.items()) array.call("push_back", {toVariant(item, depth + 1)});
  return array;
}

}  // namespace

Value toScript(const Variant& variant) { return toScript(variant, 0); }
Variant toVariant(const Value& value) { return toVariant(value, 0); }

Variant resultToVariant(const Value& function, const Value& result, VariantType type) {
  try {
    return toVariant(result).convertedTo(type);
  } catch (const std::invalid_argument& error) {
    // The function has left the stack, so only the game's runtime can say where it is.
    if (Realm::get().isGame())
      Realm::get().engine.callHook("refuseResult", {function, newText(context(), error.what())});
    throw;
  }
}

}  // namespace earshot::bridge
