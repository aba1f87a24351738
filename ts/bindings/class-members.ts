// Turns a declaration into the members that the bridge registers, for the addon's classes and a game's alike.

import { askClassDb } from "./class-db.ts";
import type { ClassDeclaration, MethodDeclaration, PropertyDeclaration, TypeName } from "./declaration.ts";
import { BUILTIN_TYPES, PropertyHint, PropertyUsageFlags, VariantType } from "./generated/enums.ts";
import { type ClassMembers, type MethodInfo, native, type ValueInfo } from "./native.ts";

type IsNode = (className: string) => boolean;
type Members = Record<string, unknown>;

const USAGES = {
  saved: PropertyUsageFlags.PROPERTY_USAGE_DEFAULT,
  editor: PropertyUsageFlags.PROPERTY_USAGE_EDITOR,
  stored: PropertyUsageFlags.PROPERTY_USAGE_STORAGE,
  script: PropertyUsageFlags.PROPERTY_USAGE_NONE,
};

const HINTS = { file: PropertyHint.PROPERTY_HINT_FILE, "physics layers": PropertyHint.PROPERTY_HINT_LAYERS_3D_PHYSICS };

export function variantTypeOf(type: TypeName): number {
  if (typeof type === "string") return type === "Variant" ? VariantType.TYPE_NIL : BUILTIN_TYPES.indexOf(type);
  return "array" in type ? VariantType.TYPE_ARRAY : VariantType.TYPE_OBJECT;
}

function valueInfo(name: string, type: TypeName): ValueInfo {
  return {
    name,
    type: variantTypeOf(type),
    className: typeof type === "object" && "object" in type ? type.object : "",
    hint: PropertyHint.PROPERTY_HINT_NONE,
    hintString: "",
    usage: USAGES.saved | (type === "Variant" ? PropertyUsageFlags.PROPERTY_USAGE_NIL_IS_VARIANT : 0),
  };
}

/** Scenes save a node by its path, and a resource whole. */
function hintOfClass(className: string, isNode: IsNode): number {
  return isNode(className) ? PropertyHint.PROPERTY_HINT_NODE_TYPE : PropertyHint.PROPERTY_HINT_RESOURCE_TYPE;
}

export const isKnownNode: IsNode = (className) =>
  Boolean(askClassDb("class_exists", className) && askClassDb("is_parent_class", className, "Node"));

export function hintOf(
  { type, range, choices, hint }: Omit<PropertyDeclaration, "doc">,
  isNode = isKnownNode,
): {
  hint: number;
  hintString: string;
} {
  if (hint) return { hint: HINTS[hint.kind], hintString: hint.text ?? "" };
  if (range) return { hint: PropertyHint.PROPERTY_HINT_RANGE, hintString: range };
  if (choices)
    return {
      hint: PropertyHint.PROPERTY_HINT_ENUM,
      hintString: typeof choices === "function" ? "" : choices.join(","),
    };
  if (typeof type !== "object") return { hint: PropertyHint.PROPERTY_HINT_NONE, hintString: "" };
  if (!("array" in type)) return { hint: hintOfClass(type.object, isNode), hintString: type.object };
  const builtin = (BUILTIN_TYPES as readonly string[]).indexOf(type.array);
  const hintString =
    builtin > 0 ? `${builtin}:` : `${VariantType.TYPE_OBJECT}/${hintOfClass(type.array, isNode)}:${type.array}`;
  return { hint: PropertyHint.PROPERTY_HINT_TYPE_STRING, hintString };
}

function methodInfo(
  run: MethodInfo["run"],
  name: string,
  { parameters = [], result, isConst = false }: Omit<MethodDeclaration, "doc">,
): MethodInfo {
  return {
    name,
    run,
    parameters: parameters.map((parameter) => valueInfo(parameter.name, parameter.type)),
    defaults: parameters.filter((parameter) => "default" in parameter).map((parameter) => parameter.default),
    result: result && valueInfo("", result),
    isConst,
  };
}

function accessorsOf(className: string, name: string, property: PropertyDeclaration): [MethodInfo, MethodInfo] {
  const value = { ...valueInfo(name, property.type), isOpaque: property.isOpaque };
  if (property.enumName) {
    value.className = `${className}.${property.enumName}`;
    value.usage |= PropertyUsageFlags.PROPERTY_USAGE_CLASS_IS_ENUM;
  }
  function set(this: Members, given: unknown): void {
    this[name] = given;
  }
  function get(this: Members): unknown {
    return this[name] ?? (value.type === VariantType.TYPE_OBJECT ? null : native.construct(value.type));
  }
  return [
    { name: property.setter ?? `set_${name}`, run: set, parameters: [value], defaults: [], isConst: false },
    {
      name: property.getter ?? `get_${name}`,
      run: get,
      parameters: [],
      defaults: [],
      result: { ...value, name: "" },
      isConst: true,
    },
  ];
}

function entriesOf<Value>(members: Partial<Record<string, Value>> | undefined): [string, Value][] {
  return Object.entries(members ?? {}) as [string, Value][];
}

export function membersOf<Instance>(
  declaration: ClassDeclaration<Instance>,
  methodNamed: (name: string) => MethodInfo["run"],
  isNode = isKnownNode,
): ClassMembers {
  const properties = entriesOf<PropertyDeclaration>(declaration.properties).map(([name, property]) => {
    const accessors = accessorsOf(declaration.name, name, property);
    const value = {
      ...valueInfo(name, property.type),
      ...hintOf(property, isNode),
      usage: USAGES[property.reach ?? "saved"],
    };
    return {
      value,
      setter: accessors[0].name,
      getter: accessors[1].name,
      group: property.group,
      accessors,
      choices: property.choices,
    };
  });
  return {
    liveHint(name) {
      const choices = properties.find((property) => property.value.name === name)?.choices;
      return typeof choices === "function" ? choices().join(",") : undefined;
    },
    methods: [
      ...properties.flatMap((property) => property.accessors),
      ...entriesOf<MethodDeclaration>(declaration.methods).map(([name, method]) =>
        methodInfo(methodNamed(name), name, method),
      ),
    ],
    overrides: entriesOf<Omit<MethodDeclaration, "doc">>(declaration.overrides).map(([name, method]) =>
      methodInfo(methodNamed(name), name, method),
    ),
    properties,
    signals: entriesOf(declaration.signals).map(([name, { parameters = [] }]) => ({
      name,
      parameters: parameters.map((parameter) => valueInfo(parameter.name, parameter.type)),
    })),
    constants: entriesOf(declaration.enums).flatMap(([enumName, values]) =>
      Object.entries(values).map(([name, value]) => ({ enumName, name, value })),
    ),
  };
}
