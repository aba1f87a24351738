// Makes a class of the game's a Godot node.
import { membersOf } from "../godot/bridge/class-members.ts";
import type { ClassDeclaration } from "../godot/bridge/declaration.ts";
import { native } from "../godot/bridge/native.ts";
import { checkDeclaration, type GameDeclaration } from "./check-declaration.ts";
import { type Class, engineBaseOf, gameInstances, onConstruction } from "./engine-classes.ts";
import { nearest, remember } from "./lazy.ts";
import { overridesOf } from "./overrides.ts";

type Members = Record<string, (...values: unknown[]) => unknown>;

const POST_INITIALIZE = 0;

const registered = new Map<object, { name: string; isTool: boolean }>();
/** What Godot has made, and the constructor's `super()` is about to return. */
let madeByGodot: object | undefined;
/** The game said `new`, so the constructor is running already. */
let isMadeByNew = false;
let isOpen = true;

onConstruction((Class) => {
  if (madeByGodot) {
    const self = madeByGodot;
    madeByGodot = undefined;
    return self;
  }
  const name = registered.get(Class)?.name;
  if (!name) throw new TypeError(`${Class.name} is not a class of Godot's yet: call register(${Class.name})`);
  isMadeByNew = true;
  return native.instantiate(name);
});

function construct(Class: Class, self: object): void {
  gameInstances.add(self);
  if (isMadeByNew) {
    isMadeByNew = false;
    return;
  }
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

/** Scenes name classes, so they all have to be there before the first one loads. */
export function closeRegistration(): void {
  isOpen = false;
}

export function register(Class: Class, given: GameDeclaration = {}): void {
  const nativeBase = typeof Class === "function" ? engineBaseOf(Class) : undefined;
  if (!nativeBase) throw new TypeError("register takes a class that extends Node, or another kind of node");
  const name = given.name ?? Class.name;
  if (!isOpen) throw new Error(`register(${name}) comes too late: call it at the top level of a module`);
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
  native.registerClass({
    name,
    base,
    nativeBase,
    isInternal: false,
    isIdleInEditor: !isTool,
    prototype: Class.prototype,
    construct: (self) => construct(Class, self),
    notifications: members.has("_notification") ? null : [],
    notify(this: Members, what) {
      // Godot sends the first one before the constructor has set any field.
      if (what !== POST_INITIALIZE) this._notification(what);
    },
    ...membersOf(
      declaration as ClassDeclaration<Members>,
      (method) =>
        function (this: Members, ...values: unknown[]) {
          return this[method](...values);
        },
    ),
  });
  registered.set(Class, { name, isTool });
}
