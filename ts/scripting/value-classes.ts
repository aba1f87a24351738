// Vector3, Color and Godot's other built-in values. Each is Godot's own, so its methods compute as Godot's do.

import { BUILTIN_TYPES, VariantOperator } from "../bindings/generated/enums.ts";
import { valueTypes } from "../bindings/generated/game-tables.ts";
import { native } from "../bindings/native.ts";
import { FLOAT_ARRAYS, OPERATORS } from "../shared/game-api.ts";
import { counted, minArguments } from "./argument-counts.ts";
import { remember } from "./lazy-members.ts";

type Value = Record<string, (...values: unknown[]) => unknown>;

const CONNECT_ONE_SHOT = 4;

const classes = new Map<string, { prototype: object }>();

/** Lets a signal be awaited: for nothing, its one argument, or a list of them, as in GDScript. */
function then(this: Value, resume: (value: unknown) => unknown, fail: () => unknown): Promise<unknown> {
  return new Promise((resolve) =>
    this.connect((...values: unknown[]) => resolve(values.length > 1 ? values : values[0]), CONNECT_ONE_SHOT),
  ).then(resume, fail);
}

function* items(this: Value): Generator<unknown> {
  for (let index = 0; index < (this.size() as number); index++) yield this.get(index);
}

function makeClass(name: string): { prototype: object } {
  const type = (BUILTIN_TYPES as readonly string[]).indexOf(name);
  const { members = [], methods = [], statics = [], constants = [], enums = {} } = valueTypes[name] ?? {};
  function Class(...values: unknown[]): unknown {
    return native.construct(type, ...values);
  }
  const { prototype } = Class;
  Object.defineProperty(Class, "name", { value: name });
  for (const member of members)
    Object.defineProperty(prototype, member, {
      get: native.getter(member),
      set() {
        throw new TypeError(`${name}.${member} cannot be changed: make a new ${name}`);
      },
    });
  for (const method of methods) remember(prototype, method, native.method(method, minArguments([name], method)));
  for (const { method, constant } of OPERATORS)
    remember(prototype, method, function (this: Value, other?: unknown) {
      return native.evaluate(VariantOperator[constant], this, other);
    });
  for (const method of ["toString", "toJSON"])
    remember(prototype, method, function (this: Value) {
      return native.textOf(this);
    });
  if (name === "Signal") remember(prototype, "then", then);
  if (name.startsWith("Packed")) prototype[Symbol.iterator] = items;

  for (const method of statics)
    remember(
      Class,
      method,
      counted([name], method, (values) => native.callStatic(type, method, values)),
    );
  for (const constant of constants)
    Object.defineProperty(Class, constant, {
      configurable: true,
      get: () => remember(Class, constant, native.constantOf(type, constant)),
    });
  if (name in FLOAT_ARRAYS)
    remember(Class, "from_floats", (floats: Float32Array) => native.packFloats(floats, FLOAT_ARRAYS[name]));
  return Object.assign(Class, enums);
}

export function valueClassNamed(name: string): { prototype: object } {
  const made = classes.get(name) ?? makeClass(name);
  classes.set(name, made);
  return made;
}
