#include "bridge/objects.h"

#include "bridge/marshal.h"

namespace earshot::bridge {
namespace {

struct Wrapped {
  Variant value;
  // Zero for an opaque value.
  GDObjectInstanceID id = 0;
};

void finalizeWrapped(JSRuntime*, JSValueConst value) {
  const std::unique_ptr<Wrapped> wrapped(static_cast<Wrapped*>(JS_GetOpaque(value, JS_GetClassID(value))));
  MainScript::releaseLater(std::move(wrapped->value));
}

Value wrap(JSClassID classId, JSValueConst prototype, Wrapped wrapped) {
  JSContext* context = MainScript::get().engine.context();
  Value value(context, JS_NewObjectProtoClass(context, prototype, classId));
  JS_SetOpaque(value.raw(), new Wrapped(std::move(wrapped)));
  return value;
}

const Value& prototypeOf(GDExtensionObjectPtr object) {
  MainScript& script = MainScript::get();
  StringName name;
  godot.object_get_class_name(object, godot.library, name.ptr());
  const void* identity = name.identity();
  if (!script.prototypes.contains(identity)) {
    const Variant text = Variant::from(GDEXTENSION_VARIANT_TYPE_STRING_NAME, name.ptr());
    Value prototype = script.engine.callHook("prototypeOf", {toScript(text)});
    script.prototypes.try_emplace(identity, std::move(name), std::move(prototype));
  }
  return script.prototypes.at(identity).second;
}

JSValue callMethod(JSContext* context, JSValueConst self, int count, JSValueConst* arguments, int, JSValueConst* data) {
  return guarded(context, "Godot", [&] {
    std::optional<Variant> receiver = unwrap(Value::borrow(context, self));
    if (!receiver) throw std::invalid_argument("a method was called on something that is not Godot's");
    std::vector<Variant> values;
    for (int i = 0; i < count; ++i) {
      // An argument left out takes Godot's default.
      if (!JS_IsUndefined(arguments[i])) values.push_back(toVariant(Value::borrow(context, arguments[i])));
    }
    return toScript(receiver->call(MainScript::get().methodNames[JS_VALUE_GET_INT(data[0])], values));
  });
}

void callFunction(void* function, const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                  GDExtensionVariantPtr result, GDExtensionCallError* error) {
  error->error = GDEXTENSION_CALL_OK;
  MainScript::enter([&] {
    std::vector<Value> values;
    for (GDExtensionInt i = 0; i < count; ++i) values.push_back(toScript(*static_cast<const Variant*>(arguments[i])));
    const Value callee = static_cast<Pinned*>(function)->value;
    *static_cast<Variant*>(result) = toVariant(callee.call({}, values));
  });
}

}  // namespace

Value wrapObject(const Variant& object) {
  MainScript& script = MainScript::get();
  const GDExtensionObjectPtr pointer = object.object();
  if (!pointer) return {script.engine.context(), JS_NULL};
  const GDObjectInstanceID id = object.objectId();
  if (const auto found = script.instances.find(id); found != script.instances.end()) return found->second->value;
  return wrap(script.objectClass, prototypeOf(pointer).raw(), {object, id});
}

Value wrapOwner(GDExtensionObjectPtr object, const Value& prototype) {
  return wrap(MainScript::get().objectClass, prototype.raw(), {{}, godot.object_get_instance_id(object)});
}

Value wrapOpaque(Variant value) { return wrap(MainScript::get().variantClass, JS_NULL, {std::move(value)}); }

Variant makeCallable(Value function) {
  GDExtensionCallableCustomInfo2 info{};
  info.callable_userdata = new Pinned(std::move(function));
  info.token = godot.library;
  info.call_func = callFunction;
  info.free_func = [](void* pinned) { delete static_cast<Pinned*>(pinned); };
  // The same function makes equal Callables, so that it can be disconnected.
  info.hash_func = [](void* pinned) {
    return static_cast<uint32_t>(
        reinterpret_cast<uintptr_t>(JS_VALUE_GET_PTR(static_cast<Pinned*>(pinned)->value.raw())));
  };
  info.equal_func = [](void* a, void* b) -> GDExtensionBool {
    return JS_VALUE_GET_PTR(static_cast<Pinned*>(a)->value.raw()) ==
           JS_VALUE_GET_PTR(static_cast<Pinned*>(b)->value.raw());
  };
  uint64_t callable[2] = {};
  godot.callable_custom_create2(callable, &info);
  Variant result = Variant::from(GDEXTENSION_VARIANT_TYPE_CALLABLE, callable);
  godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_CALLABLE)(callable);
  return result;
}

std::optional<Variant> unwrap(const Value& value) {
  const MainScript& script = MainScript::get();
  if (const auto* opaque = static_cast<Wrapped*>(JS_GetOpaque(value.raw(), script.variantClass))) return opaque->value;
  const auto* wrapped = static_cast<Wrapped*>(JS_GetOpaque(value.raw(), script.objectClass));
  if (!wrapped) return std::nullopt;
  const GDExtensionObjectPtr object = godot.object_get_instance_from_id(wrapped->id);
  if (!object) throw std::invalid_argument("the object has been freed");
  return Variant::ofObject(object);
}

GDExtensionObjectPtr livingObjectOf(const Value& value) {
  const auto* wrapped = static_cast<Wrapped*>(JS_GetOpaque(value.raw(), MainScript::get().objectClass));
  return wrapped ? godot.object_get_instance_from_id(wrapped->id) : nullptr;
}

void installObjects(MainScript& script) {
  ScriptEngine& engine = script.engine;
  JSContext* context = engine.context();
  script.objectClass = engine.defineClass("GodotObject", finalizeWrapped);
  script.variantClass = engine.defineClass("GodotValue", finalizeWrapped);

  engine.define("method", [&script, context](auto arguments) {
    JSValue index = JS_NewInt32(context, static_cast<int>(script.methodNames.size()));
    script.methodNames.emplace_back(arguments[0].text());
    return Value(context, JS_NewCFunctionData(context, callMethod, 0, 0, 1, &index));
  });
  engine.define("singleton", [](auto arguments) {
    return wrapObject(Variant::ofObject(godot.global_get_singleton(StringName(arguments[0].text()).ptr())));
  });
  engine.define("isAlive", [&script, context](auto arguments) {
    const auto* wrapped = static_cast<Wrapped*>(JS_GetOpaque(arguments[0].raw(), script.objectClass));
    return Value(context, JS_NewBool(context, wrapped && godot.object_get_instance_from_id(wrapped->id)));
  });
  engine.define("destroy", [](auto arguments) {
    const std::optional<Variant> object = unwrap(arguments[0]);
    if (!object || !object->object() || isRefCounted(object->objectId()))
      throw std::invalid_argument("expected an object that is not reference counted");
    godot.object_destroy(object->object());
    return Value();
  });
  engine.define("textOf", [context](auto arguments) { return newText(context, toVariant(arguments[0]).text()); });
  engine.define("typeOf", [context](auto arguments) {
    return Value(context, JS_NewInt32(context, toVariant(arguments[0]).type()));
  });
  engine.define("readWhole", [](auto arguments) {
    return wrapOpaque(toVariant(arguments[0]).call("get", {toVariant(arguments[1])}));
  });
  engine.define("vectorsOf", [](auto arguments) {
    return wrapOpaque(Variant::ofBytes(arguments[0].typedArray().second).call("to_vector3_array"));
  });
  engine.define("typed", [](auto arguments) {
    return wrapOpaque(toVariant(arguments[0]).convertedTo(static_cast<VariantType>(arguments[1].integer())));
  });
}

}  // namespace earshot::bridge
