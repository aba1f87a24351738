// What the runtime adds to Godot's own API.

interface Console {
  log(...values: unknown[]): void;
  info(...values: unknown[]): void;
  debug(...values: unknown[]): void;
  warn(...values: unknown[]): void;
  error(...values: unknown[]): void;
}
declare var console: Console;

declare module "godot" {
  /** One whose keys are not all strings arrives as a `Map`. */
  // biome-ignore lint/suspicious/noExplicitAny: Godot does not say what a Dictionary holds.
  type Dictionary = Record<string, any>;

  /** A built-in type, a class by its name, or an array of either. */
  type TypeName = BuiltinType | "Variant" | { object: string } | { array: string };

  interface PropertyDeclaration {
    type: TypeName;
    /** "min,max,step", as `@export_range` takes them. */
    range?: string;
    /** The values of a string, or the labels of an int. */
    choices?: readonly string[];
    /** A path, with `text` a filter such as "*.json", or a mask of physics layers. */
    hint?: { kind: "file" | "physics layers"; text?: string };
    /** "editor" is not saved; "script" is not shown either; "stored" is saved and not shown. */
    reach?: "editor" | "script" | "stored";
  }

  interface ParameterDeclaration {
    name: string;
    type: TypeName;
    default?: unknown;
  }

  interface NodeDeclaration<Instance> {
    /** What scenes call it. By default, the name of the class. */
    name?: string;
    /** Runs in the editor too, as `@tool` does. */
    tool?: boolean;
    /** Fields or accessors to show in the inspector and to save. */
    properties?: { [Name in keyof Instance]?: PropertyDeclaration };
    /** Methods that scenes, animations, GDScript and C# can call. */
    methods?: { [Name in keyof Instance]?: { parameters?: ParameterDeclaration[]; result?: TypeName } };
    /** In the class, each is `declare name: Signal<[…]>`. */
    signals?: { [Name in keyof Instance]?: { parameters?: ParameterDeclaration[] } };
  }

  /** Makes a class a node that scenes can hold. Call it at the top level, after its base's. */
  function register<Instance extends Node>(
    Class: abstract new () => Instance,
    declaration?: NodeDeclaration<Instance>,
  ): void;

  /** A function for a signal that Godot disconnects when `owner` is freed. */
  function callable(owner: GodotObject, run: (...values: never[]) => unknown): Callable;

  /** A whole number is an int to Godot. Where it takes any type and needs a float, pass this. */
  function float(value: number): unknown;

  /** For a GDScript that takes an `Array[int]`, an `Array[Node3D]` or the like. */
  function typed_array(type: string, values: unknown[]): unknown[];

  function is_instance_valid(value: unknown): boolean;

  interface Signal<Values extends unknown[]>
    extends PromiseLike<Values extends [] ? undefined : Values extends [infer Only] ? Only : Values> {
    connect(handler: Callable | ((...values: Values) => unknown), flags?: number): number;
    emit(...values: Values): void;
  }

  interface GodotObject {
    free(): void;
    _notification?(what: number): void;
  }
}
