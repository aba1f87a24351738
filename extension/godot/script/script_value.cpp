// Reads and makes QuickJS numbers, strings, arrays and typed arrays.
#include "godot/script/script_value.h"

#include <algorithm>

namespace earshot::bridge {
namespace {

// In the order of Element.
constexpr JSTypedArrayEnum kArrayTypes[] = {JS_TYPED_ARRAY_UINT8, JS_TYPED_ARRAY_INT32, JS_TYPED_ARRAY_FLOAT32,
                                            JS_TYPED_ARRAY_FLOAT64};

}  // namespace

double Value::number() const {
  double result = 0;
  if (!JS_IsNumber(value_)) throw std::invalid_argument("expected a number");
  JS_ToFloat64(context_, &result, value_);
  return result;
}

std::string Value::text() const {
  size_t length = 0;
  const char* characters = JS_ToCStringLen(context_, &length, value_);
  if (!characters) throw PendingException{};
  std::string result(characters, length);
  JS_FreeCString(context_, characters);
  return result;
}

std::vector<Value> Value::items() const {
  int64_t length = 0;
  if (JS_GetLength(context_, value_, &length) < 0) throw PendingException{};
  std::vector<Value> result;
  result.reserve(std::min<int64_t>(length, 4096));
  for (uint32_t i = 0; i < length; ++i) result.emplace_back(context_, JS_GetPropertyUint32(context_, value_, i));
  return result;
}

std::vector<std::pair<std::string, Value>> Value::entries() const {
  JSPropertyEnum* names = nullptr;
  uint32_t count = 0;
  if (JS_GetOwnPropertyNames(context_, &names, &count, value_, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) < 0) {
    throw PendingException{};
  }
  const auto release = [&](JSPropertyEnum* list) { JS_FreePropertyEnum(context_, list, count); };
  const std::unique_ptr<JSPropertyEnum, decltype(release)> owner(names, release);
  std::vector<std::pair<std::string, Value>> result;
  result.reserve(count);
  for (const JSPropertyEnum& name : std::span(names, count)) {
    result.emplace_back(Value(context_, JS_AtomToString(context_, name.atom)).text(),
                        Value(context_, JS_GetProperty(context_, value_, name.atom)));
  }
  return result;
}

std::pair<Element, std::span<uint8_t>> Value::typedArray() const {
  const auto* type = std::ranges::find(kArrayTypes, JS_GetTypedArrayType(value_));
  if (type == std::end(kArrayTypes)) throw std::invalid_argument("expected a typed array");
  size_t offset = 0, length = 0, elementSize = 0, bufferLength = 0;
  const Value buffer(context_, JS_GetTypedArrayBuffer(context_, value_, &offset, &length, &elementSize));
  uint8_t* data = JS_GetArrayBuffer(context_, &bufferLength, buffer.raw());
  return {static_cast<Element>(type - kArrayTypes), {data + offset, length}};
}

Value Value::call(const Value& self, std::span<const Value> arguments) const {
  JSValue few[8];
  std::vector<JSValue> many(arguments.size() > std::size(few) ? arguments.size() : 0);
  JSValue* values = many.empty() ? few : many.data();
  std::ranges::transform(arguments, values, &Value::raw);
  return {context_, JS_Call(context_, value_, self.raw(), static_cast<int>(arguments.size()), values)};
}

Value newText(JSContext* context, const std::string& text) {
  return {context, JS_NewStringLen(context, text.data(), text.size())};
}

Value newTypedArray(JSContext* context, Element element, std::span<const uint8_t> bytes) {
  const Value buffer(context, JS_NewArrayBufferCopy(context, bytes.data(), bytes.size()));
  JSValue arguments[] = {buffer.raw(), JS_UNDEFINED, JS_UNDEFINED};
  return {context, JS_NewTypedArray(context, 3, arguments, kArrayTypes[static_cast<int>(element)])};
}

}  // namespace earshot::bridge
