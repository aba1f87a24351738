// What a game imports from "godot".
import { askClassDb, methodNamed } from "../bindings/class-db.ts";
import * as enums from "../bindings/generated/enums.ts";
import { singletons, utilityFunctions, valueTypes } from "../bindings/generated/game-tables.ts";
import { native } from "../bindings/native.ts";
import { classNamed } from "./engine-classes.ts";
import { fallback, remember } from "./lazy-members.ts";
import { isLoading } from "./loading.ts";
import { register } from "./register.ts";
import { utilityNamed } from "./utilities.ts";
import { valueClassNamed } from "./value-classes.ts";

function singletonNamed(name: string): object | undefined {
  // It is there already, but what it loads would need the servers.
  if (name === "ResourceLoader" && isLoading()) return undefined;
  const exists = methodNamed("has_singleton").call(native.singleton("Engine"), name);
  return exists ? (native.singleton(name) ?? undefined) : undefined;
}

/** Godot's servers start after the bundle has loaded. Until then only their constants are known. */
function awaitedSingleton(name: string): object {
  const required = () => {
    const singleton = singletonNamed(name);
    if (!singleton) throw new Error(`Godot has no ${name} yet. Use it in _ready, and not as the bundle loads.`);
    return singleton;
  };
  return fallback(
    (member) => {
      if (askClassDb("class_has_integer_constant", name, member)) return Reflect.get(classNamed(name), member);
      const value = Reflect.get(required(), member);
      return typeof value === "function" ? value.bind(required()) : value;
    },
    (member, value) => Reflect.set(required(), member, value),
  );
}

function exportNamed(name: string): unknown {
  if (name in enums) return Reflect.get(enums, name);
  if (name in valueTypes) return valueClassNamed(name);
  if (utilityFunctions.includes(name)) return utilityNamed(name);
  const className = name === "GodotObject" ? "Object" : name;
  return singletonNamed(name) ?? (askClassDb("class_exists", className) ? classNamed(className) : undefined);
}

export const godotModule = Object.create(
  fallback((name, module) => {
    if (singletons.includes(name) && !singletonNamed(name)) return awaitedSingleton(name);
    const value = exportNamed(name);
    return value === undefined ? undefined : remember(module, name, value);
  }),
  Object.getOwnPropertyDescriptors({
    register,
    callable: native.callableOf,
    float: (value: number) => native.typed(value, enums.VariantType.TYPE_FLOAT),
    typed_array(type: string, values: unknown[]) {
      const { TYPE_ARRAY, TYPE_OBJECT } = enums.VariantType;
      const builtin = (enums.BUILTIN_TYPES as readonly string[]).indexOf(type);
      const isBuiltin = builtin > 0 && builtin !== TYPE_OBJECT;
      if (!isBuiltin && !askClassDb("class_exists", type))
        throw new TypeError(`typed_array: Godot has no type ${type}`);
      return native.constructOpaque(TYPE_ARRAY, values, isBuiltin ? builtin : TYPE_OBJECT, isBuiltin ? "" : type, null);
    },
    is_instance_valid: (value: object) => native.isAlive(value),
  }),
);
