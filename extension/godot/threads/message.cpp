// Copies script values into messages, and back.
#include "godot/threads/message.h"

namespace earshot::bridge {

Message Message::from(const Value& value) {
  const JSValueConst raw = value.raw();
  if (value.isNullish()) return {};
  if (JS_IsBool(raw)) return {value.truth()};
  if (JS_IsNumber(raw)) return {value.number()};
  if (JS_IsString(raw)) return {value.text()};
  if (auto handle = ScriptEngine::of(value.context()).unwrapHandle(value)) return {std::move(handle)};
  if (value.isTypedArray()) {
    const auto [element, bytes] = value.typedArray();
    return {TypedArray{element, {bytes.begin(), bytes.end()}}};
  }
  if (JS_IsArray(raw)) {
    const std::vector<Value> items = value.items();
    List list;
    list.reserve(items.size());
    for (const Value& item : items) list.push_back(from(item));
    return {std::move(list)};
  }
  auto entries = value.entries();
  Record record;
  record.reserve(entries.size());
  for (auto& [name, item] : entries) record.emplace_back(std::move(name), from(item));
  return {std::move(record)};
}

Value Message::rebuild(ScriptEngine& engine) const {
  JSContext* context = engine.context();
  if (const auto* truth = std::get_if<bool>(&content)) return {context, JS_NewBool(context, *truth)};
  if (const auto* number = std::get_if<double>(&content)) return {context, JS_NewNumber(context, *number)};
  if (const auto* text = std::get_if<std::string>(&content)) return newText(context, *text);
  if (const auto* handle = std::get_if<std::shared_ptr<Shared>>(&content)) return engine.wrapHandle(*handle);
  if (const auto* array = std::get_if<TypedArray>(&content))
    return newTypedArray(context, array->element, array->bytes);
  if (const auto* list = std::get_if<List>(&content)) {
    Value array(context, JS_NewArray(context));
    for (uint32_t i = 0; i < list->size(); ++i) array.setAt(i, (*list)[i].rebuild(engine));
    return array;
  }
  if (const auto* record = std::get_if<Record>(&content)) {
    Value object(context, JS_NewObject(context));
    for (const auto& [name, item] : *record) object.set(name.c_str(), item.rebuild(engine));
    return object;
  }
  return {};
}

}  // namespace earshot::bridge
