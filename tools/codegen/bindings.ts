// Writes the typed bindings of Godot's classes, and the method hashes that the bridge needs.

import { join } from "node:path";
import { root } from "../../support/paths.ts";
import { writeIfChanged } from "../../support/write-if-changed.ts";
import { PLAIN_TYPES } from "../../ts/shared/game-api.ts";
import { gameTables } from "./game-tables.ts";
import {
  type ApiClass,
  type ApiMethod,
  constantsOf,
  enumName,
  type GodotApi,
  readGodotApi,
  scriptName,
} from "./godot-api.ts";

/** How extension/godot/values/marshal.cpp hands each type to a script. Any other is opaque. */
const SCRIPT_TYPES: Record<string, string> = {
  ...PLAIN_TYPES,
  Variant: "unknown",
  Vector3: "Vector3",
  Vector3i: "Vector3",
  Plane: "Plane",
  Basis: "Basis",
  Transform3D: "Transform3D",
  Callable: "Callable",
  Dictionary: "Record<string, unknown>",
  Array: "unknown[]",
  PackedVector2Array: "Float32Array",
  PackedVector3Array: "Float32Array",
};

/** These come out of Godot flat, so going in they need `typed()`. */
const ONE_WAY_TYPES = new Set(["Vector3i", "Plane", "Basis", "PackedVector2Array", "PackedVector3Array"]);

/** Methods that the bridge calls by pointer. */
const HASHED_METHODS = [
  "Object.notification",
  "AudioStreamPlayback.mix_audio",
  "AudioStreamPlayback.seek",
  "AudioStreamPlayback.get_playback_position",
  "PackedVector2Array.size",
  "Node.is_inside_tree",
  "Node.is_physics_processing",
  "Node.is_physics_processing_internal",
  ...["get_parent", "get_child", "get_child_count", "get_viewport", "get_process_mode"].map((name) => `Node.${name}`),
  "Object.has_meta",
  "BoxShape3D.get_size",
  "VisualInstance3D.get_aabb",
  ...[
    "get_collision_layer",
    "get_disable_mode",
    "get_shape_owners",
    "is_shape_owner_disabled",
    "shape_owner_get_owner",
    "shape_owner_get_transform",
    "shape_owner_get_shape_count",
    "shape_owner_get_shape",
  ].map((name) => `CollisionObject3D.${name}`),
  "Node3D.get_global_transform",
  "Node3D.set_position",
  ...[
    "set_target_position",
    "set_hit_from_inside",
    "force_raycast_update",
    "is_colliding",
    "get_collision_point",
    "get_collision_normal",
    "get_collider_rid",
    "get_collider_shape",
  ].map((name) => `RayCast3D.${name}`),
];

const HEADER = "// Generated from Godot's extension_api.json.";

function callableMethods(described: ApiClass): ApiMethod[] {
  return (described.methods ?? []).filter((method) => !method.is_virtual);
}

class TypeWriter {
  private readonly classes: Map<string, ApiClass>;

  constructor(api: GodotApi) {
    this.classes = new Map(api.classes.map((described) => [described.name, described]));
  }

  private type(type: string, nullable = true): string {
    if (/^(enum|bitfield)::/.test(type)) return "number";
    if (type.startsWith("typedarray::")) return `(${this.type(type.slice("typedarray::".length), false)})[]`;
    if (type.startsWith("typeddictionary::")) return SCRIPT_TYPES.Dictionary;
    if (this.classes.has(type)) return scriptName(type) + (nullable ? " | null" : "");
    return SCRIPT_TYPES[type] ?? `Opaque<${JSON.stringify(type)}>`;
  }

  private signature(method: ApiMethod): string {
    const parameters = (method.arguments ?? []).map(({ name, type, default_value }) => {
      const accepted = ONE_WAY_TYPES.has(type) ? `Opaque<"${type}">` : this.type(type);
      return `${name}_${default_value === undefined ? "" : "?"}: ${accepted}`;
    });
    if (method.is_vararg) parameters.push("...rest: unknown[]");
    return `  ${method.name}(${parameters.join(", ")}): ${method.return_value ? this.type(method.return_value.type) : "void"};`;
  }

  /** A method that a class declares again keeps the inherited signature as an overload. */
  private inherited(className: string | undefined, name: string): ApiMethod[] {
    const described = this.classes.get(className ?? "");
    if (!described) return [];
    const own = callableMethods(described).filter((method) => method.name === name);
    return [...own, ...this.inherited(described.inherits, name)];
  }

  interfaceOf(described: ApiClass): string {
    const base = described.inherits ? ` extends ${scriptName(described.inherits)}` : "";
    const methods = callableMethods(described).flatMap((method) => this.inherited(described.name, method.name));
    return [
      `export interface ${scriptName(described.name)}${base} {`,
      // The brand keeps classes without methods of their own apart.
      `  readonly __${described.name}: true;`,
      ...methods.map((method) => this.signature(method)),
      "}",
    ].join("\n");
  }
}

function objectOf(values: { name: string; value: number }[]): string {
  return `{ ${values.map(({ name, value }) => `${name}: ${value}`).join(", ")} } as const`;
}

function valueOfClass(api: GodotApi, described: ApiClass): string {
  const name = scriptName(described.name);
  const constants = objectOf(constantsOf(described));
  const make = api.singletons.some((singleton) => singleton.name === described.name)
    ? "engineSingleton"
    : "engineClass";
  return (
    `const ${name}_constants = ${constants};\n` +
    `export const ${name} = /* @__PURE__ */ ${make}<${name}, typeof ${name}_constants>("${described.name}", ${name}_constants);`
  );
}

function methodHashes(api: GodotApi): string {
  const lines = HASHED_METHODS.map((path) => {
    const [className, name] = path.split(".");
    const described = [...api.classes, ...api.builtin_classes].find((candidate) => candidate.name === className);
    const method = described?.methods?.find((candidate) => candidate.name === name);
    if (!method) throw new Error(`this Godot has no ${path}`);
    return `inline constexpr long long ${className}_${name} = ${method.hash};`;
  });
  return [HEADER, "#pragma once", "namespace earshot::bridge::hashes {", ...lines, "}", ""].join("\n");
}

function enumsOf(api: GodotApi): string {
  const types = api.builtin_classes.flatMap(({ name }) => (name === "RID" ? [name, "Object"] : [name]));
  return [
    HEADER,
    ...api.global_enums.map((described) => `export const ${enumName(described)} = ${objectOf(described.values)};`),
    "/** By `VariantType`. */",
    `export const BUILTIN_TYPES = ${JSON.stringify(types)} as const;`,
  ].join("\n");
}

export default function generateBindings(apiFile: string, generatedDir: string): void {
  const api = readGodotApi(apiFile);
  const writer = new TypeWriter(api);
  const bindings = [
    HEADER,
    'import { engineClass, engineSingleton } from "../engine-classes.ts";',
    'import type { Basis, Callable, Opaque, Plane, Transform3D, Vector3 } from "../values.ts";',
    'export * from "./enums.ts";',
    ...api.classes.flatMap((described) => [writer.interfaceOf(described), valueOfClass(api, described)]),
  ];
  // One string a class, its parent and then its methods: it is split only when the class is first met.
  const table = api.classes.map((described) => [
    described.name,
    [described.inherits ?? "", ...callableMethods(described).map((method) => method.name)].join(" "),
  ]);
  const folder = join(root, "ts/bindings/generated");
  writeIfChanged(join(folder, "enums.ts"), enumsOf(api));
  writeIfChanged(join(folder, "game-tables.ts"), `${HEADER}\n${gameTables(api)}`);
  writeIfChanged(join(folder, "godot.ts"), bindings.join("\n"));
  writeIfChanged(
    join(folder, "class-table.ts"),
    `${HEADER}\nexport const classTable: Record<string, string | undefined> = ${JSON.stringify(Object.fromEntries(table), null, 1)};\n`,
  );
  writeIfChanged(join(generatedDir, "method_hashes.h"), methodHashes(api));
}
