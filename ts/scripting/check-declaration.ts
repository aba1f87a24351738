// What `register` refuses, since Godot would half register such a class.
import { askClassDb } from "../bindings/class-db.ts";
import type { MethodDeclaration, PropertyDeclaration, TypeName } from "../bindings/declaration.ts";
import { BUILTIN_TYPES } from "../bindings/generated/enums.ts";
import { suggestion } from "../shared/suggestion.ts";

export interface GameDeclaration {
  name?: string;
  tool?: boolean;
  properties?: Record<string, Omit<PropertyDeclaration, "doc">>;
  methods?: Record<string, Omit<MethodDeclaration, "doc">>;
  signals?: Record<string, Pick<MethodDeclaration, "parameters">>;
}

interface BaseClassInfo {
  base: string;
  nativeBase: string;
  members: Set<string>;
}

const TYPE_NAMES: string[] = [...BUILTIN_TYPES.filter((name) => name !== "Nil" && name !== "Object"), "Variant"];
const UNSUPPORTED_CALLBACKS = ["_init", "_get", "_set", "_get_property_list", "_validate_property", "_to_string"];
/** Of ClassDB's `APIType`. */
const FIRST_EXTENSION_API = 2;

function faultOfType(type: TypeName | undefined): string | undefined {
  if (typeof type === "object" && type && ("object" in type || "array" in type)) return undefined;
  if (TYPE_NAMES.includes(type as string)) return undefined;
  const isClass = typeof type === "string" && askClassDb("class_exists", type);
  const cure = isClass ? `Write { object: "${type}" }.` : suggestion(String(type), TYPE_NAMES);
  return `has the type ${JSON.stringify(type)}, which is none of Godot's. ${cure}`;
}

function* faultsOf(declaration: GameDeclaration & { name: string }, { base, nativeBase, members }: BaseClassInfo) {
  const { name, properties = {}, methods = {}, signals = {} } = declaration;
  if (!/^[A-Za-z_]\w*$/.test(name)) yield `"${name}" cannot name a class. Give it a name of letters and digits.`;
  if (askClassDb("class_exists", name)) yield `Godot has a class ${name} already. Give this one another name.`;
  if (!askClassDb("is_parent_class", nativeBase, "Node")) yield `it extends ${nativeBase}, which is no node.`;
  if ((askClassDb("class_get_api_type", nativeBase) as number) >= FIRST_EXTENSION_API)
    yield `it extends ${nativeBase}, which is an extension's class. Add one as a child instead.`;
  if (!askClassDb("can_instantiate", nativeBase)) yield `it extends ${nativeBase}, which is abstract.`;

  for (const callback of UNSUPPORTED_CALLBACKS)
    if (members.has(callback))
      yield `Godot would not call ${callback}. Use a constructor, accessors and declared properties.`;

  for (const [property, { type }] of Object.entries(properties)) {
    if (askClassDb("class_get_property_getter", base, property)) yield `${base} has a property ${property} already.`;
    for (const accessor of [`get_${property}`, `set_${property}`])
      if (accessor in methods || askClassDb("class_has_method", base, accessor))
        yield `the property ${property} needs the name ${accessor}, which a method has.`;
    if (faultOfType(type)) yield `the property ${property} ${faultOfType(type)}`;
  }
  for (const [method, { result }] of Object.entries(methods)) {
    if (!members.has(method)) yield `it has no method ${method}.`;
    if (askClassDb("class_has_method", base, method)) yield `${base} has a method ${method} already.`;
    if (result && faultOfType(result)) yield `the result of ${method} ${faultOfType(result)}`;
  }
  for (const signal of Object.keys(signals))
    if (askClassDb("class_has_signal", base, signal)) yield `${base} has a signal ${signal} already.`;
  for (const [owner, { parameters = [] }] of [...Object.entries(methods), ...Object.entries(signals)]) {
    for (const [index, parameter] of parameters.entries()) {
      if (faultOfType(parameter.type)) yield `${parameter.name} of ${owner} ${faultOfType(parameter.type)}`;
      if (index > 0 && "default" in parameters[index - 1] && !("default" in parameter))
        yield `${parameter.name} of ${owner} needs a default, since the parameter before it has one.`;
    }
  }
}

export function checkDeclaration(declaration: GameDeclaration & { name: string }, lineage: BaseClassInfo): void {
  for (const fault of faultsOf(declaration, lineage)) throw new TypeError(`register(${declaration.name}): ${fault}`);
}
