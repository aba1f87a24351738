// Makes a class of the game's a Godot node.
import { askClassDb, methodNamed } from "../bindings/class-db.ts";
import { isKnownNode, membersOf } from "../bindings/class-members.ts";
import type { ClassDeclaration } from "../bindings/declaration.ts";
import { native } from "../bindings/native.ts";
import { checkDeclaration, type GameDeclaration } from "./check-declaration.ts";
import { type Class, engineBaseOf, gameInstances, onConstruction } from "./engine-classes.ts";
import { faultAt, noteMember, stackOf } from "./faults.ts";
import { nearest, remember } from "./lazy-members.ts";
import { isLoading } from "./loading.ts";
import { overridesOf } from "./overrides.ts";

type Members = Record<string, (...values: unknown[]) => unknown>;

const POST_INITIALIZE = 0;

const registered = new Map<object, { name: string; isTool: boolean; hasProperties: boolean }>();
/** What Godot has made, and the constructor's `super()` is about to return. */
let madeByGodot: object | undefined;
const awaitedClasses = new Set<string>();

onConstruction((Class) => {
  if (madeByGodot) {
    const self = madeByGodot;
    madeByGodot = undefined;
    return self;
  }
  const name = registered.get(Class)?.name;
  if (!name && !isKnownNode(engineBaseOf(Class) ?? ""))
    throw new TypeError(`${Class.name} extends ${engineBaseOf(Class)}, and a game can extend only nodes`);
  if (!name) throw new TypeError(`${Class.name} is not a class of Godot's yet: call register(${Class.name})`);
  return native.instantiate(name);
});

/** Where the game has said `new`, the constructor is running already. */
function construct(Class: Class, self: object, isMadeByNew: boolean): void {
  gameInstances.add(self);
  if (isMadeByNew) return;
  madeByGodot = self;
  try {
    new Class();
  } finally {
    madeByGodot = undefined;
  }
}

/** The names that the game's own classes define, from this one up. */
function ownMembersOf(Class: Class): Set<string> {
  const names = new Set<string>();
  const base = engineBaseOf(Class);
  for (let link = Class; link.name !== base; link = Object.getPrototypeOf(link))
    for (const name of Object.getOwnPropertyNames(link.prototype)) names.add(name);
  return names;
}

/** A class that Godot does not know yet is this one or a later one, unless it is a script's. */
function isNode(className: string): boolean {
  if (askClassDb("class_exists", className)) return isKnownNode(className);
  const scripts = methodNamed("get_global_class_list").call(native.singleton("ProjectSettings")) as Record<
    string,
    string
  >[];
  const base = scripts.find((script) => script.class === className)?.base;
  if (!base) awaitedClasses.add(className);
  return base ? isNode(base) : true;
}

/** Godot has been told which callbacks there are before any field is set. */
function checkFields(self: object, name: string, nativeBase: string, stack: string): void {
  for (const field of Object.keys(overridesOf(nativeBase, new Set(Object.keys(self)))))
    throw faultAt(stack, `${name}.${field} is a field, so Godot will not call it. Make it a method.`);
}

export function warnOfUnknownClasses(): void {
  for (const className of awaitedClasses)
    if (!askClassDb("class_exists", className))
      console.warn(`A property has the class ${className}, which does not exist.`);
}

export function register(Class: Class, given: GameDeclaration = {}): void {
  const nativeBase = typeof Class === "function" ? engineBaseOf(Class) : undefined;
  if (!nativeBase) throw new TypeError("register takes a class that extends Node, or another kind of node");
  const name = given.name ?? Class.name;
  // Scenes name classes, so they all have to be there before the first one loads.
  if (!isLoading()) throw new Error(`register(${name}) comes too late: call it at the top level of a module`);
  if (registered.has(Class)) throw new Error(`register(${name}) is called twice`);
  const parent = nearest(registered, Class);
  const base = parent?.name ?? nativeBase;
  const members = ownMembersOf(Class);
  checkDeclaration({ ...given, name }, { base, nativeBase, members });

  // Or Godot would be asked for a property that has no value yet, and would ask back.
  for (const property of Object.keys(given.properties ?? {}))
    if (!members.has(property)) remember(Class.prototype, property, undefined);
  const { properties, methods, signals } = given;
  const declaration = { name, properties, methods, signals, overrides: overridesOf(nativeBase, members) };
  const isTool = Boolean(given.tool || parent?.isTool);
  const hasProperties = Boolean(properties || parent?.hasProperties);
  // The editor makes one only to read its defaults, and would leak the nodes that its fields hold.
  const isNeedless = !isTool && !hasProperties && methodNamed("is_editor_hint").call(native.singleton("Engine"));
  const forGodot = membersOf(
    declaration as ClassDeclaration<Members>,
    (method) =>
      function (this: Members, ...values: unknown[]) {
        return this[method](...values);
      },
    isNode,
  );
  // A field has no place of its own, so this call stands for it.
  const { stack = "" } = new Error();
  for (const { name: member, run } of [...forGodot.methods, ...forGodot.overrides]) {
    const method = members.has(member) && (Class.prototype as Members)[member];
    noteMember(run, `${name}.${member}`, method ? stackOf(method) : stack);
  }
  let isChecked = false;
  native.registerClass({
    name,
    base,
    nativeBase,
    isInternal: false,
    isIdleInEditor: !isTool,
    prototype: Class.prototype,
    construct(self, isMadeByNew) {
      if (isNeedless && !isMadeByNew) return;
      if (!isChecked) Promise.resolve().then(() => checkFields(self, name, nativeBase, stack));
      isChecked = true;
      construct(Class, self, isMadeByNew);
    },
    notifications: members.has("_notification") ? null : [],
    notify(this: Members, what) {
      // Godot sends the first one before the constructor has set any field.
      if (what !== POST_INITIALIZE && gameInstances.has(this)) this._notification(what);
    },
    ...forGodot,
  });
  registered.set(Class, { name, isTool, hasProperties });
}
