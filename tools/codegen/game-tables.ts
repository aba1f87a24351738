// What a game's runtime cannot ask of a release build of Godot.
import { PLAIN_TYPES } from "../../ts/shared/game-api.ts";
import type { ApiClass, ApiMethod, ApiValueType, GodotApi } from "./godot-api.ts";

/** The first is a word of JavaScript's, and the runtime has its own of the second. */
const NEEDLESS_UTILITIES = ["typeof", "is_instance_valid"];

export const valueTypesOf = (api: GodotApi) => api.builtin_classes.filter(({ name }) => !(name in PLAIN_TYPES));
export const utilitiesOf = (api: GodotApi) =>
  api.utility_functions.filter(({ name }) => !NEEDLESS_UTILITIES.includes(name));

export function takesPointers({ arguments: parameters = [], return_value }: ApiMethod): boolean {
  return [...parameters, return_value].some((value) => value?.type.includes("*"));
}

function describeValueType({ members = [], methods = [], constants = [], enums = [] }: ApiValueType) {
  const names = (items: { name: string }[]) => items.map(({ name }) => name);
  return {
    members: names(members),
    methods: names(methods.filter((method) => !method.is_static)),
    statics: names(methods.filter((method) => method.is_static)),
    constants: names(constants),
    enums: Object.fromEntries(enums.flatMap(({ values }) => values.map(({ name, value }) => [name, value]))),
  };
}

function virtualMethodsOf(api: GodotApi): Record<string, Record<string, string[]>> {
  const classes = new Map(api.classes.map((described) => [described.name, described]));
  const isNode = (described?: ApiClass): boolean =>
    described !== undefined && (described.name === "Node" || isNode(classes.get(described.inherits ?? "")));
  const variantType = (type = "") => {
    if (/^(enum|bitfield)::/.test(type)) return "int";
    if (type.startsWith("typedarray::")) return "Array";
    if (type.startsWith("typeddictionary::")) return "Dictionary";
    return classes.has(type) ? "Object" : type;
  };
  const signature = ({ name, return_value, arguments: parameters = [] }: ApiMethod) => [
    name,
    [return_value, ...parameters].map((value) => variantType(value?.type)),
  ];
  return Object.fromEntries(
    api.classes.filter(isNode).flatMap(({ name, methods = [] }) => {
      const virtuals = methods.filter((method) => method.is_virtual && !takesPointers(method));
      return virtuals.length > 0 ? [[name, Object.fromEntries(virtuals.map(signature))]] : [];
    }),
  );
}

/** One string a class, " name:count" for each method that needs any: it is searched only when a method is first used. */
function neededArgumentsOf(api: GodotApi): Record<string, string> {
  const entryOf = ({ name, is_virtual, arguments: parameters = [] }: ApiMethod) => {
    const count = parameters.filter((parameter) => parameter.default_value === undefined).length;
    return count > 0 && !is_virtual ? ` ${name}:${count}` : "";
  };
  const owners = [...api.classes, ...valueTypesOf(api)];
  return Object.fromEntries(owners.map(({ name, methods = [] }) => [name, methods.map(entryOf).join("")]));
}

export function gameTables(api: GodotApi): string {
  const valueTypes = Object.fromEntries(valueTypesOf(api).map((type) => [type.name, describeValueType(type)]));
  const tables: [declaration: string, value: unknown][] = [
    ["singletons: string[]", api.singletons.map(({ name }) => name)],
    ["utilityFunctions: string[]", utilitiesOf(api).map(({ name }) => name)],
    [
      'valueTypes: Record<string, (Record<"members" | "methods" | "statics" | "constants", string[]> & { enums: object }) | undefined>',
      valueTypes,
    ],
    ["neededArguments: Record<string, string | undefined>", neededArgumentsOf(api)],
    // The result's type, and then the parameters'.
    ["virtualMethods: Record<string, Record<string, string[]> | undefined>", virtualMethodsOf(api)],
  ];
  return tables.map(([declaration, value]) => `export const ${declaration} = ${JSON.stringify(value)};\n`).join("");
}
