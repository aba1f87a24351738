// Prototypes for Godot's classes, made when a class is first met.

import { askClassDb } from "./class-db.ts";
import { classTable } from "./generated/class-table.ts";
import { native, setHooks } from "./native.ts";

export interface EngineClass<Instance> {
  readonly className: string;
  make(): Instance;
  /** False for null. It does not ask whether the object is still alive. */
  is(value: unknown): value is Instance;
}

const isAncestorOf = Object.prototype.isPrototypeOf;
const prototypes = new Map<string, object>();

export function prototypeOf(className: string): object {
  const known = prototypes.get(className);
  if (known) return known;
  // A class that the bindings lack, from a newer Godot or another addon, acts as its nearest known ancestor.
  const [parent, ...methods] = classTable[className]?.split(" ") ?? [
    askClassDb("get_parent_class", className) as string,
  ];
  const prototype = Object.create(parent ? prototypeOf(parent) : Object.prototype);
  for (const name of methods) prototype[name] = native.method(name);
  prototypes.set(className, prototype);
  return prototype;
}

export function adoptPrototype(className: string, prototype: object): void {
  prototypes.set(className, prototype);
}

export function engineClass<Instance, Constants>(
  className: string,
  constants: Constants,
): EngineClass<Instance> & Constants {
  let prototype: object | undefined;
  return {
    ...constants,
    className,
    make: () => askClassDb("instantiate", className) as Instance,
    is(value): value is Instance {
      prototype ??= prototypeOf(className);
      return isAncestorOf.call(prototype, value as object);
    },
  };
}

/** Most singletons do not exist yet when the addon loads, so each method is bound at its first use. */
export function engineSingleton<Instance, Constants>(className: string, constants: Constants): Instance & Constants {
  const binder = new Proxy(
    {},
    {
      get(_, name, receiver) {
        const singleton = native.singleton(className);
        if (!singleton) throw new Error(`Godot has no ${className} yet`);
        const value = Reflect.get(singleton, name).bind(singleton);
        Object.defineProperty(receiver, name, { value });
        return value;
      },
    },
  );
  return Object.setPrototypeOf({ ...constants }, binder);
}

setHooks({ prototypeOf });
