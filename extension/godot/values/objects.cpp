// Wraps Godot's objects and opaque values for scripts, and script functions as Callables for Godot.
#include "godot/values/objects.h"

#include "godot/values/marshal.h"

namespace earshot::bridge {
namespace {

struct Wrapped {
  Variant value;
  // Zero for an opaque value.
  GDObjectInstanceID id = 0;
};

void finalizeWrapped(JSRuntime* runtime, JSValueConst value) {
  const std::unique_ptr<Wrapped> wrapped(static_cast<Wrapped*>(JS_GetOpaque(value, JS_GetClassID(value))));
  Realm& realm = *static_cast<Realm*>(JS_GetRuntimeOpaque(runtime));
  if (realm.isGame()) {
    realm.wrappers.erase(wrapped->id);
    realm.callables.erase(&wrapped->value);
  }
  Realm::releaseLater(std::move(wrapped->value));
}

Value wrap(JSClassID classId, JSValueConst prototype, Wrapped wrapped) {
  Realm& realm = Realm::get();
  JSContext* context = realm.engine.context();
  Value value(context, JS_NewObjectProtoClass(context, prototype, classId));
  auto* held = new Wrapped(std::move(wrapped));
  JS_SetOpaque(value.raw(), held);
  if (realm.isGame() && held->value.type() == GDEXTENSION_VARIANT_TYPE_CALLABLE) realm.callables.insert(&held->value);
  return value;
}

const Value& prototypeOf(GDExtensionObjectPtr object) {
  Realm& realm = Realm::get();
  StringName name;
  godot.object_get_class_name(object, godot.library, name.ptr());
  const void* identity = name.identity();
  if (!realm.prototypes.contains(identity)) {
    const Variant text = Variant::ofName(name.ptr());
    Value prototype = realm.engine.callHook("prototypeOf", {toScript(text)});
    realm.prototypes.try_emplace(identity, std::move(name), std::move(prototype));
  }
  return realm.prototypes.at(identity).second;
}

void callFunction(void* function, const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                  GDExtensionVariantPtr result, GDExtensionCallError* error) {
  error->error = GDEXTENSION_CALL_OK;
  const PinnedValue& pinned = *static_cast<PinnedValue*>(function);
  const auto call = [&] {
    std::vector<Value> values;
    for (GDExtensionInt i = 0; i < count; ++i) values.push_back(toScript(*static_cast<const Variant*>(arguments[i])));
    const Value callee = pinned.value;
    *static_cast<Variant*>(result) = resultToVariant(callee, callee.call({}, values));
  };
  pinned.runUnlessStopped([&] { Realm::enter(pinned.owner, std::ref(call)); });
}

}  // namespace

Value wrapObject(const Variant& object) {
  Realm& realm = Realm::get();
  const GDExtensionObjectPtr pointer = object.object();
  if (!pointer) return {realm.engine.context(), JS_NULL};
  const GDObjectInstanceID id = object.objectId();
  if (const auto found = realm.instances.find(id); found != realm.instances.end()) return found->second->value;
  if (const auto found = realm.wrappers.find(id); found != realm.wrappers.end())
    return Value::borrow(realm.engine.context(), found->second);
  Value wrapper = wrap(realm.objectClass, prototypeOf(pointer).raw(), {object, id});
  if (realm.isGame()) realm.wrappers[id] = wrapper.raw();
  return wrapper;
}

Value wrapOwner(GDExtensionObjectPtr object, const Value& prototype) {
  return wrap(Realm::get().objectClass, prototype.raw(), {{}, godot.object_get_instance_id(object)});
}

Value wrapOpaque(Variant value) {
  Realm& realm = Realm::get();
  if (!realm.isGame()) return wrap(realm.variantClass, JS_NULL, {std::move(value)});
  JSContext* context = realm.engine.context();
  Value& prototype = realm.valuePrototypes[value.type()];
  if (prototype.isNullish())
    prototype = realm.engine.callHook("prototypeOfValue", {Value(context, JS_NewInt32(context, value.type()))});
  return wrap(realm.variantClass, prototype.raw(), {std::move(value)});
}

Variant makeCallable(Value function, GDObjectInstanceID object) {
  GDExtensionCallableCustomInfo2 info{};
  info.callable_userdata = new PinnedValue(std::move(function));
  info.token = godot.library;
  info.object_id = object;
  info.call_func = callFunction;
  info.free_func = [](void* pinned) { delete static_cast<PinnedValue*>(pinned); };
  // The same function makes equal Callables, so that it can be disconnected.
  info.hash_func = [](void* pinned) {
    return static_cast<uint32_t>(
        reinterpret_cast<uintptr_t>(JS_VALUE_GET_PTR(static_cast<PinnedValue*>(pinned)->value.raw())));
  };
  info.equal_func = [](void* a, void* b) -> GDExtensionBool {
    return JS_VALUE_GET_PTR(static_cast<PinnedValue*>(a)->value.raw()) ==
           JS_VALUE_GET_PTR(static_cast<PinnedValue*>(b)->value.raw());
  };
  uint64_t callable[2] = {};
  godot.callable_custom_create2(callable, &info);
  Variant result = Variant::from(GDEXTENSION_VARIANT_TYPE_CALLABLE, callable);
  godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_CALLABLE)(callable);
  return result;
}

std::optional<Variant> unwrap(const Value& value) {
  const Realm& realm = Realm::get();
  if (const auto* opaque = static_cast<Wrapped*>(JS_GetOpaque(value.raw(), realm.variantClass))) return opaque->value;
  const auto* wrapped = static_cast<Wrapped*>(JS_GetOpaque(value.raw(), realm.objectClass));
  if (!wrapped) return std::nullopt;
  const GDExtensionObjectPtr object = godot.object_get_instance_from_id(wrapped->id);
  if (!object) throw std::invalid_argument("the object has been freed");
  return Variant::ofObject(object);
}

GDExtensionObjectPtr livingObjectOf(const Value& value) {
  const auto* wrapped = static_cast<Wrapped*>(JS_GetOpaque(value.raw(), Realm::get().objectClass));
  return wrapped ? godot.object_get_instance_from_id(wrapped->id) : nullptr;
}

void installObjects(Realm& realm) {
  ScriptEngine& engine = realm.engine;
  JSContext* context = engine.context();
  realm.objectClass = engine.defineClass("GodotObject", finalizeWrapped);
  realm.variantClass = engine.defineClass("GodotValue", finalizeWrapped);

  engine.define("singleton", [](auto arguments) { return wrapObject(Variant::singleton(arguments[0].text())); });
  engine.define("isAlive", [context](auto arguments) {
    return Value(context, JS_NewBool(context, livingObjectOf(arguments[0]) != nullptr));
  });
  engine.define("destroy", [](auto arguments) {
    const std::optional<Variant> object = unwrap(arguments[0]);
    if (!object || !object->object() || isRefCounted(object->objectId()))
      throw std::invalid_argument("expected an object that is not reference counted");
    godot.object_destroy(object->object());
    return Value();
  });
  engine.define("callableOf", [](auto arguments) {
    return wrapOpaque(makeCallable(arguments[1], toVariant(arguments[0]).objectId()));
  });
}

}  // namespace earshot::bridge
