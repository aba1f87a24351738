// Writes addons/earshot/godot.d.ts: Godot and Earshot as a game's TypeScript sees them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addonDir, root } from "../../support/paths.ts";
import { writeIfChanged } from "../../support/write-if-changed.ts";
import type { ParameterDeclaration, TypeName } from "../../ts/bindings/declaration.ts";
import { GODOT_MODULE } from "../../ts/shared/bundle-format.ts";
import { FLOAT_ARRAYS, OPERATORS, PLAIN_TYPES } from "../../ts/shared/game-api.ts";
import { type DeclaredClass, readDeclarations } from "./declarations.ts";
import { takesPointers, utilitiesOf, valueTypesOf } from "./game-tables.ts";
import {
  type ApiArgument,
  type ApiClass,
  type ApiMethod,
  type ApiValueType,
  constantsOf,
  enumName,
  readGodotApi,
  scriptName,
} from "./godot-api.ts";

/** Godot does not say which results can be null. These plainly can. */
const MAY_FIND_NOTHING = /_or_null$|^find_|^get_(collider|parent|camera_3d|camera_2d|script|owner|focus_owner)$/;
/** What else Godot takes in the place of a type. */
const ALSO_ACCEPTED: Record<string, string> = {
  Callable: "((...values: any[]) => unknown)",
  Dictionary: "Map<any, any>",
  PackedInt32Array: "number[]",
  PackedInt64Array: "number[]",
  PackedFloat32Array: "number[]",
  PackedFloat64Array: "number[]",
  PackedVector2Array: "Vector2[]",
  PackedVector3Array: "Vector3[]",
  PackedVector4Array: "Vector4[]",
  PackedColorArray: "Color[]",
};
/** They are written by hand, with their type parameters. */
const GENERIC_METHODS = ["Signal.connect", "Signal.emit"];

const commented = (doc: string | undefined, line: string) =>
  doc ? `/** ${doc.replaceAll("*/", "* /")} */\n${line}` : line;

function apiClassOf({ declaration, base }: DeclaredClass): ApiClass {
  const typeOf = (type: TypeName) =>
    typeof type === "string" ? type : "array" in type ? `typedarray::${type.array}` : type.object;
  const argumentsOf = (parameters: ParameterDeclaration[] = []) =>
    parameters.map((it) => ({ name: it.name, type: typeOf(it.type), ...("default" in it && { default_value: "" }) }));
  const entries = <Member>(members: Record<string, Member | undefined> = {}) =>
    Object.entries(members) as [string, Member][];
  return {
    name: declaration.name,
    inherits: base,
    is_instantiable: true,
    description: declaration.doc,
    properties: entries(declaration.properties).map(([name, { type, doc }]) => ({
      name,
      type: typeOf(type),
      setter: name,
      description: doc,
    })),
    methods: entries(declaration.methods).map(([name, { parameters, result, doc }]) => ({
      name,
      arguments: argumentsOf(parameters),
      return_value: result && { type: typeOf(result) },
      description: doc,
    })),
    signals: entries(declaration.signals).map(([name, { parameters, doc }]) => ({
      name,
      arguments: argumentsOf(parameters),
      description: doc,
    })),
    constants: entries(declaration.enums).flatMap(([, values]) =>
      Object.entries(values).map(([name, value]) => ({ name, value })),
    ),
  };
}

class Typings {
  private readonly classes: Map<string, ApiClass>;
  private readonly valueTypes: Set<string>;

  constructor(classes: ApiClass[], valueTypes: ApiValueType[]) {
    this.classes = new Map(classes.map((described) => [described.name, described]));
    this.valueTypes = new Set(valueTypes.map(({ name }) => name));
  }

  private given(type: string | undefined, isNullable = false): string {
    if (!type) return "void";
    if (/^(enum|bitfield)::/.test(type)) return "number";
    if (type.startsWith("typedarray::")) return `${this.given(type.replace(/.*:/, "") || "Variant")}[]`;
    if (type.startsWith("typeddictionary::")) return "Dictionary";
    const classes = type.split(",").filter((name) => this.classes.has(name));
    if (classes.length > 0) return [...classes.map(scriptName), ...(isNullable ? ["null"] : [])].join(" | ");
    return PLAIN_TYPES[type] ?? (this.valueTypes.has(type) ? type : "any");
  }

  private taken(type: string): string {
    const given = this.given(type, true);
    return [given, ...(type in ALSO_ACCEPTED ? [ALSO_ACCEPTED[type]] : [])].join(" | ");
  }

  private parameters(parameters: ApiArgument[] = [], isCalledByGodot = false): string[] {
    return parameters.map(({ name, type, default_value }) =>
      isCalledByGodot
        ? `${name}_: ${this.given(type)}`
        : `${name}_${default_value === undefined ? "" : "?"}: ${this.taken(type)}`,
    );
  }

  signature(method: ApiMethod): string {
    const parameters = this.parameters(method.arguments, method.is_virtual);
    if (method.is_vararg) parameters.push("...rest: unknown[]");
    const result = this.given(method.return_value?.type ?? method.return_type, MAY_FIND_NOTHING.test(method.name));
    return `${method.name}${method.is_virtual ? "?" : ""}(${parameters.join(", ")}): ${result};`;
  }

  private method(method: ApiMethod, isOnInstance = false): string {
    return commented(method.description, (method.is_static && !isOnInstance ? "static " : "") + this.signature(method));
  }

  private methodsNamed(className: string | undefined, name: string | undefined): ApiMethod[] {
    const described = this.classes.get(className ?? "");
    if (!described) return [];
    const own = (described.methods ?? []).filter((method) => method.name === name);
    return [...own, ...this.methodsNamed(described.inherits, name)];
  }

  /** A singleton is its one instance, which has the constants too. */
  classOf(described: ApiClass, isSingleton: boolean): string {
    const { inherits, properties = [], methods = [], signals = [] } = described;
    const name = scriptName(described.name);
    const members = [
      ...constantsOf(described).map((it) => `${isSingleton ? "" : "static "}readonly ${it.name}: number;`),
      ...properties.map((property) => {
        // Its getter knows better than its hint.
        const type = this.methodsNamed(described.name, property.getter)[0]?.return_value?.type ?? property.type;
        const setter = property.setter ? ` set ${property.name}(value: ${this.taken(type)});` : "";
        return commented(property.description, `get ${property.name}(): ${this.given(type, true)};${setter}`);
      }),
      ...signals.map((it) =>
        commented(it.description, `get ${it.name}(): Signal<[${this.parameters(it.arguments, true).join(", ")}]>;`),
      ),
      // One that a class declares again keeps the inherited signature as an overload.
      ...methods
        .filter((method) => !takesPointers(method))
        .flatMap((method) => this.methodsNamed(described.name, method.name))
        .map((method) => this.method(method, isSingleton)),
    ];
    const heading = `${name}${inherits ? ` extends ${scriptName(inherits)}` : ""} {`;
    if (isSingleton)
      return [
        `interface ${heading}`,
        ...members,
        "}",
        commented(described.description, `const ${name}: ${name};`),
      ].join("\n");
    // The brand keeps classes without members of their own apart.
    const brand = `private readonly __${name};`;
    const opening = `${described.is_instantiable ? "" : "abstract "}class ${heading}`;
    return [commented(described.description, opening), brand, ...members, "}"].join("\n");
  }

  private operators({ operators }: ApiValueType): string[] {
    return OPERATORS.flatMap(({ method, sign }) => {
      const results = new Map<string, Set<string>>();
      for (const { right_type, return_type } of operators.filter((it) => it.name === sign)) {
        const parameter = right_type ? `other: ${this.given(right_type)}` : "";
        results.set(parameter, (results.get(parameter) ?? new Set()).add(this.given(return_type)));
      }
      return [...results].map(([parameter, types]) => `${method}(${parameter}): ${[...types].join(" | ")};`);
    });
  }

  valueTypeOf(type: ApiValueType): string {
    const { name, members = [], methods = [], constants = [], enums = [] } = type;
    return [
      `class ${name}${name === "Signal" ? "<Values extends unknown[] = any[]>" : ""} {`,
      `private readonly __${name};`,
      ...type.constructors.map((it) => `constructor(${this.parameters(it.arguments).join(", ")});`),
      ...constants.map((it) => `static readonly ${it.name}: ${this.given(it.type)};`),
      ...enums.flatMap(({ values }) => values.map((it) => `static readonly ${it.name}: number;`)),
      ...(name in FLOAT_ARRAYS ? [`static from_floats(floats: Float32Array): ${name};`] : []),
      ...members.map((it) => `readonly ${it.name}: ${this.given(it.type)};`),
      ...methods.filter((it) => !GENERIC_METHODS.includes(`${name}.${it.name}`)).map((it) => this.method(it)),
      ...this.operators(type),
      ...(name.startsWith("Packed")
        ? [`[Symbol.iterator](): Iterator<${this.given(type.indexing_return_type)}>;`]
        : []),
      "}",
    ].join("\n");
  }
}

export default async function generateGameTypings(apiFile: string): Promise<string[]> {
  const api = readGodotApi(apiFile);
  const runtimeTypings = join(root, "ts/scripting/runtime.d.ts");
  const inputs = [runtimeTypings];
  const classes = [...api.classes, ...(await readDeclarations(inputs)).map(apiClassOf)];
  const singletons = ["Earshot", ...api.singletons.map(({ name }) => name)];
  const typings = new Typings(classes, valueTypesOf(api));
  const typeNames = api.builtin_classes.flatMap(({ name }) => (name === "Nil" ? [] : [JSON.stringify(name)]));
  const lines = [
    "// Generated from Godot's extension_api.json and Earshot's declarations.",
    readFileSync(runtimeTypings, "utf8"),
    `declare module "${GODOT_MODULE}" {`,
    `type BuiltinType = ${typeNames.join(" | ")};`,
    ...api.global_enums.map(
      (it) =>
        `const ${enumName(it)}: { ${it.values.map(({ name, value }) => `readonly ${name}: ${value}`).join("; ")} };`,
    ),
    ...utilitiesOf(api).map((method) => `function ${typings.signature(method)}`),
    ...valueTypesOf(api).map((type) => typings.valueTypeOf(type)),
    ...classes.map((described) => typings.classOf(described, singletons.includes(described.name))),
    "}",
    "",
  ];
  writeIfChanged(join(addonDir, "godot.d.ts"), lines.join("\n"));
  return inputs;
}
