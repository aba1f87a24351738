// Registers a script method with Godot, and checks and converts its arguments and result.
#include "godot/script/script_method.h"

#include "godot/values/marshal.h"
#include "godot/values/objects.h"

namespace earshot::bridge {
namespace {

bool accepts(const ValueInfo& info, const Variant& value) {
  if (value.type() != info.type && !godot.variant_can_convert_strict(value.type(), info.type)) return false;
  if (!info.className.identity() || !value.object()) return true;
  const Variant className = Variant::ofName(info.className.ptr());
  return Variant(value).call("is_class", {className}).as<GDExtensionBool>();
}

// The slot already holds a value of the type.
void writeResult(const Variant& value, VariantType type, GDExtensionTypePtr slot) {
  if (type == GDEXTENSION_VARIANT_TYPE_NIL) {
    *static_cast<Variant*>(slot) = value;
  } else if (type != GDEXTENSION_VARIANT_TYPE_OBJECT) {
    if (const auto destroy = godot.variant_get_ptr_destructor(type)) destroy(slot);
    value.copyTo(slot);
  } else if (isRefCounted(value.objectId())) {
    godot.ref_set_object(slot, value.object());
  } else {
    *static_cast<GDExtensionObjectPtr*>(slot) = value.object();
  }
}

const PinnedValue& selfOf(GDExtensionClassInstancePtr instance) { return static_cast<ScriptInstance*>(instance)->self; }

}  // namespace

ValueInfo::ValueInfo(const Value& info)
    : type(static_cast<VariantType>(info["type"].integer())),
      name(info["name"].text()),
      className(info["className"].text()),
      hint(info["hint"].integer()),
      hintString(info["hintString"].text()),
      usage(info["usage"].integer()),
      isOpaque(info["isOpaque"].truth()) {}

GDExtensionPropertyInfo ValueInfo::forGodot() const {
  return {type, name.ptr(), className.ptr(), hint, hintString.ptr(), usage};
}

std::vector<ValueInfo> readValueInfos(const Value& list) {
  std::vector<ValueInfo> infos;
  for (const Value& info : list.items()) infos.emplace_back(info);
  return infos;
}

std::vector<GDExtensionPropertyInfo> forGodot(const std::vector<ValueInfo>& infos) {
  std::vector<GDExtensionPropertyInfo> list;
  for (const ValueInfo& info : infos) list.push_back(info.forGodot());
  return list;
}

ScriptMethod::ScriptMethod(const Value& info)
    : name_(info["name"].text()),
      function_(info["run"]),
      arguments_(readValueInfos(info["parameters"])),
      isConst_(info["isConst"].truth()) {
  const std::vector<Value> defaults = info["defaults"].items();
  for (const Value& value : defaults) {
    defaults_.push_back(
        toVariant(value).convertedTo(arguments_.at(arguments_.size() - defaults.size() + defaults_.size()).type));
  }
  if (!info["result"].isNullish()) result_.emplace(info["result"]);
}

void ScriptMethod::registerIn(const StringName& className) {
  std::vector<GDExtensionPropertyInfo> arguments = forGodot(arguments_);
  std::vector<GDExtensionClassMethodArgumentMetadata> metadata(arguments.size());
  std::vector<GDExtensionVariantPtr> defaults;
  for (Variant& value : defaults_) defaults.push_back(&value);
  GDExtensionPropertyInfo result = result_ ? result_->forGodot() : GDExtensionPropertyInfo{};

  GDExtensionClassMethodInfo info{};
  info.name = name_.ptr();
  info.method_userdata = this;
  info.call_func = [](void* method, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr* values,
                      GDExtensionInt count, GDExtensionVariantPtr slot, GDExtensionCallError* error) {
    static_cast<ScriptMethod*>(method)->callWithVariants(
        selfOf(instance), {reinterpret_cast<const Variant* const*>(values), static_cast<size_t>(count)},
        *static_cast<Variant*>(slot), *error);
  };
  info.ptrcall_func = [](void* method, GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr* values,
                         GDExtensionTypePtr slot) {
    static_cast<ScriptMethod*>(method)->callWithPointers(selfOf(instance), values, slot);
  };
  info.method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | (isConst_ ? GDEXTENSION_METHOD_FLAG_CONST : 0);
  info.has_return_value = result_.has_value();
  info.return_value_info = &result;
  info.argument_count = arguments.size();
  info.arguments_info = arguments.data();
  info.arguments_metadata = metadata.data();
  info.default_argument_count = defaults.size();
  info.default_arguments = defaults.data();
  godot.classdb_register_extension_class_method(godot.library, className.ptr(), &info);
}

// After a script error the caller gets the empty value of the type, and goes on.
Variant ScriptMethod::invoke(const PinnedValue& self, std::span<const Variant> arguments) const {
  Variant result;
  const auto run = [&] {
    std::vector<Value> values;
    values.reserve(arguments.size());
    for (size_t i = 0; i < arguments.size(); ++i)
      values.push_back(arguments_[i].isOpaque ? wrapOpaque(arguments[i]) : toScript(arguments[i]));
    // A copy, since the method may free its own object.
    const Value returned = function_.value.call(Value(self.value), values);
    if (result_) result = resultToVariant(function_.value, returned, result_->type);
  };
  // By reference, or std::function would allocate.
  const bool succeeded = Realm::enter(function_.owner, std::ref(run));
  return succeeded || !result_ ? result : Variant::empty(result_->type);
}

void ScriptMethod::callWithVariants(const PinnedValue& self, std::span<const Variant* const> arguments, Variant& result,
                                    GDExtensionCallError& error) const {
  const size_t required = arguments_.size() - defaults_.size();
  if (arguments.size() < required) {
    error = {GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, static_cast<int32_t>(required)};
    return;
  }
  if (arguments.size() > arguments_.size()) {
    error = {GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, static_cast<int32_t>(arguments_.size())};
    return;
  }
  std::vector<Variant> values;
  values.reserve(arguments_.size());
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Variant& value = i < arguments.size() ? *arguments[i] : defaults_[i - required];
    // The addon says what is wrong with a float that is no integer, which the cast would hide.
    const bool isLeftAsFloat = function_.owner == Owner::addon && value.type() == GDEXTENSION_VARIANT_TYPE_FLOAT &&
                               arguments_[i].type == GDEXTENSION_VARIANT_TYPE_INT;
    try {
      if (accepts(arguments_[i], value))
        values.push_back(isLeftAsFloat ? value : value.convertedTo(arguments_[i].type));
    } catch (const std::invalid_argument&) {
      // Refused below.
    }
    if (values.size() == i) {
      error = {GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, static_cast<int32_t>(i), arguments_[i].type};
      return;
    }
  }
  error.error = GDEXTENSION_CALL_OK;
  result = invoke(self, values);
}

void ScriptMethod::callWithPointers(const PinnedValue& self, const GDExtensionConstTypePtr* arguments,
                                    GDExtensionTypePtr result) const {
  std::vector<Variant> values;
  values.reserve(arguments_.size());
  for (size_t i = 0; i < arguments_.size(); ++i) {
    // A null object can arrive as no pointer at all.
    values.push_back(arguments[i] ? Variant::from(arguments_[i].type, arguments[i]) : Variant());
  }
  const Variant returned = invoke(self, values);
  if (result_ && result) writeResult(returned, result_->type, result);
}

}  // namespace earshot::bridge
