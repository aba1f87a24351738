// Godot's classes as JavaScript classes. Members are looked up in Godot at their first use, so that any version's, any
// extension's and any GDScript's are there.
import { askClassDb, methodNamed } from "../bindings/class-db.ts";
import { native } from "../bindings/native.ts";
import { callStatic } from "../bindings/static-calls.ts";
import { counted, minArguments } from "./argument-counts.ts";
import { fallback, nearest, remember } from "./lazy-members.ts";
import { refuseWhileLoading } from "./loading.ts";

export type Class = (new () => object) & { prototype: object };

interface EngineClass {
  name: string;
  Class: Class;
  /** The names of it and its ancestors. */
  lineage: string[];
}

/** ClassDB cannot be asked for its own ancestors, since asking needs its class. */
const ROOTS = new Map([
  ["Object", ""],
  ["ClassDB", "Object"],
]);

const byName = new Map<string, Class>();
/** By constructor and by prototype. */
const engineClasses = new Map<object, EngineClass>();
/** The objects of the game's own classes, which alone may have fields. */
export const gameInstances = new WeakSet<object>();

let makeInstance: (Class: Class) => object;

/** Says what `super()` does in a class of the game's. */
export function onConstruction(make: typeof makeInstance): void {
  makeInstance = make;
}

export function engineBaseOf(classOrObject: object): string | undefined {
  return nearest(engineClasses, classOrObject)?.name;
}

function defineAccessor(prototype: object, className: string, name: string): void {
  const write = native.setter(name);
  Object.defineProperty(prototype, name, {
    configurable: true,
    get: native.getter(name),
    set(value) {
      if (!write.call(this, value)) throw new TypeError(`${className}.${name} cannot be set to ${String(value)}`);
    },
  });
}

/** Puts the member on the prototype, if Godot's class has it. */
function bind(receiver: object, name: string): object | undefined {
  const { name: className, Class, lineage } = nearest(engineClasses, receiver) as EngineClass;
  if (askClassDb("class_get_property_getter", className, name) || askClassDb("class_has_signal", className, name))
    defineAccessor(Class.prototype, className, name);
  else if (askClassDb("class_has_method", className, name))
    remember(Class.prototype, name, native.method(name, minArguments(lineage, name)));
  else return undefined;
  return Class.prototype;
}

function readMember(name: string, receiver: object): unknown {
  const prototype = bind(receiver, name);
  if (prototype) return Reflect.get(prototype, name, receiver);
  if (!native.isAlive(receiver)) return undefined;
  // What a GDScript coroutine returns until it is done.
  if (name === "then" && methodNamed("get_class").call(receiver) === "GDScriptFunctionState") {
    const completed = native.member(receiver, "completed") as PromiseLike<unknown>;
    return completed.then.bind(completed);
  }
  // The virtual methods of Godot's own classes are among those that it has, and cannot be called.
  if (!gameInstances.has(receiver) && methodNamed("has_method").call(receiver, name)) return methodNamed(name);
  return native.member(receiver, name);
}

function writeMember(name: string, value: unknown, receiver: object): boolean {
  const prototype = bind(receiver, name);
  if (prototype) return Reflect.set(prototype, name, value, receiver);
  if (gameInstances.has(receiver) || Object.hasOwn(receiver, "constructor")) return false;
  if (native.setMember(receiver, name, value)) return true;
  throw new TypeError(`${String(receiver)} has no property "${name}" that takes ${String(value)}`);
}

function readStatic(name: string, receiver: object): unknown {
  const { name: className, Class, lineage } = nearest(engineClasses, receiver) as EngineClass;
  if (askClassDb("class_has_integer_constant", className, name))
    return remember(Class, name, askClassDb("class_get_integer_constant", className, name));
  if (!askClassDb("class_has_method", className, name)) return undefined;
  return remember(
    Class,
    name,
    counted(lineage, name, (values) => callStatic(className, name, ...values)),
  );
}

function toText(this: object): string {
  return native.isAlive(this) ? native.textOf(this) : "<Freed Object>";
}

/** Godot answers either refusal as if there were no such method, and a release build frees what is still counted. */
function free(this: object): void {
  const className = methodNamed("get_class").call(this);
  if (methodNamed("is_class").call(this, "RefCounted"))
    throw new TypeError(`${className}.free(): it is reference counted, and is freed once nothing holds it`);
  try {
    methodNamed("free").call(this);
  } catch {
    throw new TypeError(
      `${className}.free(): it is in one of its own signals or methods. Use queue_free(), or call_deferred("free").`,
    );
  }
}

const rootPrototype = Object.create(fallback(readMember, writeMember));
remember(rootPrototype, "free", free);
remember(rootPrototype, "toString", toText);
remember(rootPrototype, "toJSON", toText);
const rootClass = fallback((name, receiver) => Reflect.get(Function.prototype, name) ?? readStatic(name, receiver));

function instantiate(className: string): object {
  if (!askClassDb("can_instantiate", className)) throw new TypeError(`${className} is abstract: only Godot makes one`);
  return askClassDb("instantiate", className) as object;
}

export function classNamed(name: string): Class {
  const known = byName.get(name);
  if (known) return known;
  const parentName = ROOTS.get(name) ?? (askClassDb("get_parent_class", name) as string);
  const parent = parentName ? classNamed(parentName) : undefined;
  // Another thread may have made it while Godot was being asked.
  return byName.get(name) ?? makeClass(name, parent);
}

function makeClass(name: string, parent: Class | undefined): Class {
  const Class = function () {
    const made = new.target as unknown as Class | undefined;
    if (!made) throw new TypeError(`${name} needs "new"`);
    refuseWhileLoading(`new ${made.name}()`);
    return made === Class ? instantiate(name) : makeInstance(made);
  } as unknown as Class;
  Object.setPrototypeOf(Class.prototype, parent?.prototype ?? rootPrototype);
  Object.defineProperty(Class, "name", { value: name });
  Object.setPrototypeOf(Class, parent ?? rootClass);
  byName.set(name, Class);
  const entry = { name, Class, lineage: [name, ...((parent && engineClasses.get(parent)?.lineage) ?? [])] };
  engineClasses.set(Class, entry).set(Class.prototype, entry);
  return Class;
}
