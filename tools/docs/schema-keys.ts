// The manual's tables of a JSON format's keys, from its JSON schema.
import { code, table } from "./markdown.ts";

/** The parts of JSON Schema that the tables show. */
export interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  items?: Schema | boolean;
  prefixItems?: Schema[];
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

const json = (value: unknown) => code(JSON.stringify(value).replaceAll(",", ", "));
const schemaOf = (part: Schema | boolean | undefined) => (typeof part === "object" ? part : undefined);

function rangeOf({ minimum, exclusiveMinimum, maximum }: Schema): string {
  if (minimum !== undefined) return maximum === undefined ? ` from ${minimum}` : ` from ${minimum} to ${maximum}`;
  const above = exclusiveMinimum === undefined ? "" : ` above ${exclusiveMinimum}`;
  return maximum === undefined ? above : `${above} up to ${maximum}`;
}

function typeOf(schema: Schema, isPlural = false): string {
  const noun = (word: string) => (isPlural ? `${word}s` : word);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set(choices.map((choice) => typeOf(choice, isPlural)))].join(", or ");
  if ("const" in schema) return json(schema.const);
  if (schema.enum) return schema.enum.map(json).join(" or ");
  if (schema.type === "number" || schema.type === "integer") return noun(schema.type) + rangeOf(schema);
  if (schema.type === "array") {
    const length = schema.prefixItems?.length ?? (schema.minItems === schema.maxItems ? schema.minItems : undefined);
    const items = typeOf(schema.prefixItems?.[0] ?? schemaOf(schema.items) ?? {}, true);
    return `${noun("list")} of ${length === undefined ? "" : `${length} `}${items}`;
  }
  const value = schemaOf(schema.additionalProperties);
  if (value) return `named ${typeOf(value, true)}`;
  const types = [schema.type ?? "value"].flat();
  return types.map((type) => (type === "null" ? json(null) : noun(type))).join(", or ");
}

function keyRows({ properties = {}, required = [] }: Schema): string[][] {
  const defaultOf = (key: string, it: Schema) =>
    required.includes(key) ? "required" : "default" in it ? json(it.default) : "";
  return Object.entries(properties).map(([key, it]) => [
    code(key),
    typeOf(it),
    defaultOf(key, it),
    it.description ?? "",
  ]);
}

/** A section for each object at or under `path`. */
function sectionsOf(schema: Schema, path: string, variant = ""): string[] {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap((choice) => sectionsOf(choice, path, variant));
  const item = schemaOf(schema.items);
  if (item) return sectionsOf(item, `${path}[]`, variant);
  const value = schemaOf(schema.additionalProperties);
  if (value) return sectionsOf(value, `${path}.NAME`, variant);
  if (!schema.properties) return [];

  const type = schema.properties.type?.const;
  const ownVariant = type === undefined ? variant : `, for the type ${code(String(type))}`;
  return [
    path ? `## ${code(path)}${ownVariant}` : "## The top level",
    ...(schema.description ? [schema.description] : []),
    ...table(["Key", "Type", "Default", "Meaning"], keyRows(schema)),
    ...Object.entries(schema.properties).flatMap(([key, it]) =>
      sectionsOf(it, path ? `${path}.${key}` : key, ownVariant),
    ),
  ];
}

export function schemaKeys(schema: Schema): string[] {
  return [
    "In a heading, `[]` stands for each item of a list, and `NAME` for a name that you choose.",
    ...sectionsOf(schema, ""),
  ];
}
