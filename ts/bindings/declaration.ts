// How an Earshot class is declared: once, for Godot's ClassDB, the inspector and the manual.

import type { BUILTIN_TYPES } from "./generated/enums.ts";

/** A Variant type, or the name of a class. */
export type TypeName =
  | Exclude<(typeof BUILTIN_TYPES)[number], "Nil" | "Object">
  | "Variant"
  | { object: string }
  /** Of a class, or of a built-in type. */
  | { array: string };

export interface PropertyDeclaration {
  type: TypeName;
  doc: string;
  /** "min,max,step" and Godot's further range hints. */
  range?: string;
  /** The values of a string, or the labels of an enum. A function is asked each time. */
  choices?: readonly string[] | (() => string[]);
  /** Any other of Godot's hints. */
  hint?: { kind: "file" | "physics layers"; text?: string };
  enumName?: string;
  /** Where Godot's names are not set_NAME and get_NAME. */
  setter?: string;
  getter?: string;
  /** "editor" is not saved; "script" is not shown either; "stored" is saved and not shown. */
  reach?: "editor" | "script" | "stored";
  /** The member is Godot's own value, and no copy, so that the game can edit it in place. */
  isOpaque?: boolean;
  /** Starts an inspector group, for the properties with the prefix. */
  group?: { name: string; prefix: string };
}

export interface ParameterDeclaration {
  name: string;
  type: TypeName;
  default?: unknown;
}

export interface MethodDeclaration {
  doc: string;
  parameters?: ParameterDeclaration[];
  result?: TypeName;
  isConst?: boolean;
}

/** Properties and methods are the instance's own members of those names. */
export interface ClassDeclaration<Instance> {
  name: string;
  doc: string;
  /** Not shown in the editor's lists and help. */
  isInternal?: boolean;
  properties?: { [Name in keyof Instance]?: PropertyDeclaration };
  methods?: { [Name in keyof Instance]?: MethodDeclaration };
  /** Godot's virtual methods. */
  overrides?: { [Name in keyof Instance]?: Omit<MethodDeclaration, "doc"> };
  signals?: Record<string, { doc: string; parameters?: ParameterDeclaration[] }>;
  enums?: Record<string, Record<string, number>>;
  /** What the help says of each value of an enum. */
  enumDocs?: Record<string, string>;
  notifications?: Record<number, (instance: Instance) => void>;
}
