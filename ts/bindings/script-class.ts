// Registers a TypeScript class as a Godot class.
import { membersOf } from "./class-members.ts";
import type { ClassDeclaration } from "./declaration.ts";
import { adoptPrototype, type EngineClass, prototypeOf } from "./engine-classes.ts";
import { native } from "./native.ts";
import { withWholeNumbers } from "./whole-numbers.ts";

type ScriptClass<Instance> = (new () => Instance) & { baseName: string };

/** Every class so far, with the name of its base. */
export const registered: { declaration: ClassDeclaration<never>; base: string }[] = [];

let underConstruction: object | undefined;

/** The base of a script class. Its constructor returns Godot's object, on which the subclass then sets its fields. */
export function extend<Instance>(base: EngineClass<Instance>): ScriptClass<Instance> {
  function Base(): object {
    if (!underConstruction) throw new Error("Godot makes the instances of a script class: use ClassDB.instantiate");
    const self = underConstruction;
    underConstruction = undefined;
    return self;
  }
  Base.prototype = prototypeOf(base.className);
  Base.baseName = base.className;
  return Base as unknown as ScriptClass<Instance>;
}

export function registerClass<Instance extends object>(
  Class: ScriptClass<Instance>,
  declaration: ClassDeclaration<Instance>,
): void {
  const { name: className, notifications = {} } = declaration;
  registered.push({ declaration: declaration as ClassDeclaration<never>, base: Class.baseName });
  adoptPrototype(className, Class.prototype);
  native.registerClass({
    name: className,
    base: Class.baseName,
    nativeBase: Class.baseName,
    isIdleInEditor: false,
    isInternal: declaration.isInternal ?? false,
    prototype: Class.prototype,
    construct(self) {
      underConstruction = self;
      new Class();
    },
    notifications: Object.keys(notifications).map(Number),
    notify(this: Instance, what) {
      notifications[what](this);
    },
    ...withWholeNumbers(
      className,
      membersOf(declaration, (name) => Class.prototype[name]),
    ),
  });
}
