// The keys of a published JSON schema, and those of them that a document uses.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { EXISTS, type Facts } from "./facts.ts";

interface Schema {
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema | boolean;
  anyOf?: Schema[];
  oneOf?: Schema[];
  required?: string[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
}

const SCHEMA_FILES = { scenario: "scenarios/scenario.schema.json", bank: "addons/earshot/bank.schema.json" };

type Format = keyof typeof SCHEMA_FILES;

const schemaOf = (checkout: string, format: Format): Schema =>
  JSON.parse(readFileSync(join(checkout, SCHEMA_FILES[format]), "utf8"));

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Calls `visit` for each part of a schema, with what some documents hold there. */
function walk(schema: Schema, path: string, values: unknown[], visit: Visit, isRequired?: boolean): void {
  visit(schema, path, values, isRequired);
  const objects = values.filter(isObject);
  for (const variant of schema.anyOf ?? schema.oneOf ?? []) {
    const type = variant.properties?.type?.const;
    if (type)
      walk(
        variant,
        `${path}(${type})`,
        objects.filter((value) => value.type === type),
        visit,
      );
    else walk(variant, path, values, visit);
  }
  for (const [key, part] of Object.entries(schema.properties ?? {})) {
    const held = objects.filter((value) => key in value).map((value) => value[key]);
    walk(part, `${path}.${key}`, held, visit, schema.required?.includes(key) ?? false);
  }
  for (const part of [schema.items, schema.additionalProperties])
    if (isObject(part)) walk(part, `${path}[]`, objects.flatMap(Object.values), visit);
}

/** `isRequired` is given for a key alone. */
type Visit = (schema: Schema, path: string, values: unknown[], isRequired?: boolean) => void;

export function schemaFacts(checkout: string): Facts {
  const facts: Facts = {};
  for (const format of Object.keys(SCHEMA_FILES) as Format[])
    walk(schemaOf(checkout, format), `schema ${format}`, [], (schema, path, _, isRequired) => {
      if (isRequired !== undefined) facts[path] = EXISTS;
      if (isRequired === false) facts[`${path} may be left out`] = "true";
      if (schema.default !== undefined) facts[`${path} default`] = JSON.stringify(schema.default);
      for (const choice of schema.enum ?? ("const" in schema ? [schema.const] : []))
        facts[`${path} choice ${choice}`] = EXISTS;
    });
  return facts;
}

export function unusedKeys(checkout: string, format: Format, documents: unknown[]): string[] {
  const unused: string[] = [];
  walk(schemaOf(checkout, format), format, documents, (_, path, values, isRequired) => {
    if (isRequired !== undefined && values.length === 0) unused.push(path);
  });
  return unused;
}
