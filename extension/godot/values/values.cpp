// Script functions that construct Variants, call them, access their members and apply operators.
#include "godot/values/values.h"

#include "godot/values/marshal.h"
#include "godot/values/objects.h"

namespace earshot::bridge {
namespace {

VariantType typeIn(const Value& number) { return static_cast<VariantType>(number.integer()); }

// Those left out at the end take Godot's defaults.
template <typename At>
std::vector<Variant> argumentsOf(int count, const At& at) {
  while (count > 0 && JS_IsUndefined(at(count - 1).raw())) --count;
  std::vector<Variant> values;
  values.reserve(count);
  for (int i = 0; i < count; ++i) values.push_back(toVariant(at(i)));
  return values;
}

std::vector<Variant> argumentsOf(std::span<const Value> given) {
  return argumentsOf(static_cast<int>(given.size()), [&](int index) { return given[index]; });
}

std::vector<GDExtensionConstVariantPtr> pointersTo(const std::vector<Variant>& values) {
  std::vector<GDExtensionConstVariantPtr> pointers;
  for (const Variant& value : values) pointers.push_back(&value);
  return pointers;
}

std::string typesOf(const std::vector<Variant>& values) {
  std::string names;
  for (const Variant& value : values) names += (names.empty() ? "" : ", ") + nameOf(value.type());
  return "(" + names + ")";
}

Variant receiverOf(const Value& self) {
  std::optional<Variant> receiver = unwrap(self);
  if (!receiver) throw std::invalid_argument("a member was used on something that is not Godot's");
  return std::move(*receiver);
}

// Undefined where there is none.
Value readMember(const Value& self, const StringName& name) {
  const Variant receiver = receiverOf(self);
  Variant result;
  GDExtensionBool isValid = false;
  godot.variant_get_named(&receiver, name.ptr(), &result, &isValid);
  return isValid ? toScript(result) : Value();
}

Value writeMember(const Value& self, const StringName& name, const Value& given) {
  Variant receiver = receiverOf(self);
  const Variant value = toVariant(given);
  GDExtensionBool isValid = false;
  godot.variant_set_named(&receiver, name.ptr(), &value, &isValid);
  return {self.context(), JS_NewBool(self.context(), isValid)};
}

enum MemberAccess { kCall, kRead, kWrite };

JSValue accessMember(JSContext* context, JSValueConst rawSelf, int count, JSValueConst* arguments, int access,
                     JSValueConst* data) {
  return guarded(context, "Godot", [&] {
    Realm& realm = Realm::get();
    const StringName& name = realm.memberNames[JS_VALUE_GET_INT(data[0])];
    const Value self = Value::borrow(context, rawSelf);
    const auto at = [&](int index) { return Value::borrow(context, index < count ? arguments[index] : JS_UNDEFINED); };
    if (access == kRead) return readMember(self, name);
    if (access == kWrite) return writeMember(self, name, at(0));
    const std::vector<Variant> values = argumentsOf(count, at);
    if (const int least = JS_VALUE_GET_INT(data[1]); std::ssize(values) < least) {
      throw std::invalid_argument(Variant::ofName(name.ptr()).text() + "() needs " + std::to_string(least) +
                                  " or more arguments");
    }
    const Variant result = receiverOf(self).call(name, values);
    if (realm.sandbox) realm.sandbox->interruptIfOverdue();
    return toScript(result);
  });
}

Variant construct(std::span<const Value> arguments) {
  const VariantType type = typeIn(arguments[0]);
  const std::vector<Variant> values = argumentsOf(arguments.subspan(1));
  Variant result;
  GDExtensionCallError error{};
  godot.variant_construct(type, &result, pointersTo(values).data(), static_cast<int>(values.size()), &error);
  if (error.error != GDEXTENSION_CALL_OK)
    throw std::invalid_argument("no " + nameOf(type) + " is made of " + typesOf(values));
  return result;
}

Value callStatic(std::span<const Value> arguments) {
  const std::vector<Variant> values = argumentsOf(arguments[2].items());
  Variant result;
  GDExtensionCallError error{};
  godot.variant_call_static(typeIn(arguments[0]), StringName(arguments[1].text()).ptr(), pointersTo(values).data(),
                            std::ssize(values), &result, &error);
  if (error.error != GDEXTENSION_CALL_OK)
    throw std::invalid_argument(arguments[1].text() + "() does not take " + typesOf(values));
  return toScript(result);
}

Value evaluate(std::span<const Value> arguments) {
  const Variant left = toVariant(arguments[1]), right = toVariant(arguments[2]);
  Variant result;
  GDExtensionBool isValid = false;
  godot.variant_evaluate(static_cast<GDExtensionVariantOperator>(arguments[0].integer()), &left, &right, &result,
                         &isValid);
  if (!isValid) throw std::invalid_argument("the operation is not defined for " + typesOf({left, right}));
  return toScript(result);
}

Value packFloats(std::span<const Value> arguments) {
  const auto [element, bytes] = arguments[0].typedArray();
  if (element != Element::float32) throw std::invalid_argument("expected a Float32Array");
  return wrapOpaque(Variant::ofBytes(bytes).call(arguments[1].text()));
}

}  // namespace

void installValues(Realm& realm) {
  ScriptEngine& engine = realm.engine;
  JSContext* context = engine.context();
  for (const auto& [name, access] : {std::pair{"method", kCall}, {"getter", kRead}, {"setter", kWrite}}) {
    engine.define(name, [&realm, context, magic = access](auto arguments) {
      JSValue nameAndLeast[] = {JS_NewInt32(context, static_cast<int>(realm.memberNames.size())),
                                JS_NewInt32(context, arguments[1].isNullish() ? 0 : arguments[1].integer())};
      realm.memberNames.emplace_back(arguments[0].text());
      return Value(context, JS_NewCFunctionData(context, accessMember, 0, magic, 2, nameAndLeast));
    });
  }
  engine.define("member", [](auto arguments) { return readMember(arguments[0], StringName(arguments[1].text())); });
  engine.define("setMember", [](auto arguments) {
    return writeMember(arguments[0], StringName(arguments[1].text()), arguments[2]);
  });
  engine.define("construct", [](auto arguments) { return toScript(construct(arguments)); });
  engine.define("constructOpaque", [](auto arguments) { return wrapOpaque(construct(arguments)); });
  engine.define("callStatic", callStatic);
  engine.define("evaluate", evaluate);
  engine.define("constantOf", [](auto arguments) {
    Variant result;
    godot.variant_get_constant_value(typeIn(arguments[0]), StringName(arguments[1].text()).ptr(), &result);
    return toScript(result);
  });
  engine.define("textOf", [context](auto arguments) { return newText(context, toVariant(arguments[0]).text()); });
  engine.define("typeOf", [context](auto arguments) {
    return Value(context, JS_NewInt32(context, toVariant(arguments[0]).type()));
  });
  engine.define("readOpaque", [](auto arguments) {
    return wrapOpaque(toVariant(arguments[0]).call("get", {toVariant(arguments[1])}));
  });
  engine.define("packFloats", packFloats);
  engine.define("typed",
                [](auto arguments) { return wrapOpaque(toVariant(arguments[0]).convertedTo(typeIn(arguments[1]))); });
}

}  // namespace earshot::bridge
