// Creates the instances of script classes, and forwards Godot's notifications and virtual calls to them.
#include "godot/script/script_classes.h"

#include <algorithm>
#include <list>

#include "godot/audio/convolution_effect.h"
#include "godot/script/script_method.h"
#include "godot/values/marshal.h"
#include "godot/values/objects.h"

namespace earshot::bridge {

struct ScriptClass {
  explicit ScriptClass(const Value& classInfo)
      : name(classInfo["name"].text()),
        base(classInfo["base"].text()),
        nativeBase(classInfo["nativeBase"].text()),
        info(classInfo),
        wantsAllNotifications(classInfo["notifications"].isNullish()) {}

  StringName name;
  StringName base;
  StringName nativeBase;
  PinnedValue info;
  bool wantsAllNotifications;
  std::list<ScriptMethod> methods;
  std::list<ScriptMethod> overrides;
  // Sorted. Godot sends dozens that a class has no use for, and these never reach the script.
  std::vector<int32_t> notifications;
};

namespace {

std::vector<ScriptClass*> classes;

GDExtensionObjectPtr createInstance(const ScriptClass& scriptClass, bool postInitialize, bool isAskedByScript) {
  GDExtensionObjectPtr object = nullptr;
  Realm::enter(scriptClass.info.owner, [&] {
    auto* instance = new ScriptInstance{scriptClass};
    object = constructExtended(scriptClass.nativeBase, scriptClass.name, instance);
    instance->id = godot.object_get_instance_id(object);
    instance->self.value = wrapOwner(object, scriptClass.info.value["prototype"]);
    if (!isRefCounted(instance->id)) Realm::get().instances[instance->id] = &instance->self;
    JSContext* context = instance->self.value.context();
    const Value arguments[] = {instance->self.value, {context, JS_NewBool(context, isAskedByScript)}};
    scriptClass.info.value["construct"].call({}, arguments);
  });
  if (object && postInitialize) notifyPostInitialize(object);
  return object;
}

void freeInstance(void*, GDExtensionClassInstancePtr pointer) {
  const std::unique_ptr<ScriptInstance> instance(static_cast<ScriptInstance*>(pointer));
  Realm::enter(instance->self.owner, [&] { Realm::get().instances.erase(instance->id); });
}

void notify(GDExtensionClassInstancePtr pointer, int32_t what, GDExtensionBool) {
  const auto& instance = *static_cast<ScriptInstance*>(pointer);
  if (!instance.scriptClass.wantsAllNotifications &&
      !std::ranges::binary_search(instance.scriptClass.notifications, what))
    return;
  const auto call = [&] {
    const Value self = instance.self.value;
    const Value argument(self.context(), JS_NewInt32(self.context(), what));
    instance.scriptClass.info.value["notify"].call(self, {&argument, 1});
  };
  instance.self.runUnlessStopped([&] { Realm::enter(instance.self.owner, call); });
}

// Lets a class fill a property's hint, such as the list of buses, when the inspector asks.
GDExtensionBool validateProperty(GDExtensionClassInstancePtr pointer, GDExtensionPropertyInfo* property) {
  const auto& instance = *static_cast<ScriptInstance*>(pointer);
  // Only an enum has a list to fill.
  constexpr uint32_t kEnumHint = 2;
  if (property->hint != kEnumHint) return false;
  bool changed = false;
  Realm::enter(instance.self.owner, [&] {
    const Value name = toScript(Variant::ofName(property->name));
    const Value hint = instance.scriptClass.info.value["liveHint"].call({}, {&name, 1});
    changed = !hint.isNullish();
    if (changed) *static_cast<String*>(property->hint_string) = String(hint.text());
  });
  return changed;
}

void* findOverride(void* userData, GDExtensionConstStringNamePtr name, uint32_t) {
  for (ScriptMethod& method : static_cast<ScriptClass*>(userData)->overrides) {
    if (method.name().is(name)) return &method;
  }
  return nullptr;
}

void callOverride(GDExtensionClassInstancePtr instance, GDExtensionConstStringNamePtr, void* method,
                  const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result) {
  const PinnedValue& self = static_cast<ScriptInstance*>(instance)->self;
  const auto call = [&] { static_cast<ScriptMethod*>(method)->callWithPointers(self, arguments, result); };
  self.runUnlessStopped(std::ref(call));
}

void registerMembers(ScriptClass& scriptClass, const Value& info) {
  const void* name = scriptClass.name.ptr();
  for (const Value& method : info["methods"].items())
    scriptClass.methods.emplace_back(method).registerIn(scriptClass.name);
  for (const Value& property : info["properties"].items()) {
    if (const Value group = property["group"]; !group.isNullish()) {
      godot.classdb_register_extension_class_property_group(godot.library, name, String(group["name"].text()).ptr(),
                                                            String(group["prefix"].text()).ptr());
    }
    const ValueInfo value(property["value"]);
    const GDExtensionPropertyInfo described = value.forGodot();
    godot.classdb_register_extension_class_property(godot.library, name, &described,
                                                    StringName(property["setter"].text()).ptr(),
                                                    StringName(property["getter"].text()).ptr());
  }
  for (const Value& signal : info["signals"].items()) {
    const std::vector<ValueInfo> parameters = readValueInfos(signal["parameters"]);
    godot.classdb_register_extension_class_signal(godot.library, name, StringName(signal["name"].text()).ptr(),
                                                  forGodot(parameters).data(), std::ssize(parameters));
  }
  for (const Value& constant : info["constants"].items()) {
    godot.classdb_register_extension_class_integer_constant(
        godot.library, name, StringName(constant["enumName"].text()).ptr(), StringName(constant["name"].text()).ptr(),
        constant["value"].integer(), false);
  }
}

void unregisterLastClass() {
  const std::unique_ptr<ScriptClass> scriptClass(classes.back());
  classes.pop_back();
  godot.classdb_unregister_extension_class(godot.library, scriptClass->name.ptr());
}

void registerClass(const Value& info) {
  ScriptClass& scriptClass = *classes.emplace_back(new ScriptClass(info));
  for (const Value& method : info["overrides"].items()) scriptClass.overrides.emplace_back(method);
  if (!scriptClass.wantsAllNotifications)
    for (const Value& what : info["notifications"].items()) scriptClass.notifications.push_back(what.integer());
  std::ranges::sort(scriptClass.notifications);

  GDExtensionClassCreationInfo5 creation{};
  creation.is_exposed = !info["isInternal"].truth();
  creation.is_runtime = info["isIdleInEditor"].truth();
  creation.class_userdata = &scriptClass;
  creation.create_instance_func = [](void* data, GDExtensionBool postInitialize) {
    return createInstance(*static_cast<ScriptClass*>(data), postInitialize, false);
  };
  creation.free_instance_func = freeInstance;
  creation.notification_func = notify;
  creation.validate_property_func = validateProperty;
  creation.get_virtual_call_data_func = findOverride;
  creation.call_virtual_with_data_func = callOverride;
  overrideNatively(scriptClass.name, creation);
  godot.classdb_register_extension_class5(godot.library, scriptClass.name.ptr(), scriptClass.base.ptr(), &creation);
  registerMembers(scriptClass, info);
}

}  // namespace

void installScriptClasses(ScriptEngine& engine) {
  engine.define("registerClass", [](auto arguments) {
    registerClass(arguments[0]);
    return Value();
  });
  engine.define("instantiate", [](auto arguments) {
    const StringName name(arguments[0].text());
    const auto found = std::ranges::find_if(classes, [&](ScriptClass* known) { return known->name.is(name.ptr()); });
    if (found == classes.end()) throw std::invalid_argument("there is no script class " + arguments[0].text());
    return toScript(Variant::ofObject(createInstance(**found, true, true)));
  });
  engine.define("unregisterLastClass", [](auto) {
    if (!classes.empty()) unregisterLastClass();
    return Value();
  });
}

void unregisterScriptClasses() {
  while (!classes.empty()) unregisterLastClass();
}

}  // namespace earshot::bridge
