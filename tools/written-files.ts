// The committed files that are written from what the product itself uses: the reference pages, and the JSON schemas.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { scenarioSchema } from "../analysis/scenario/schema.ts";
import { root } from "../support/paths.ts";
import { bankSchema } from "../ts/events/bank-schema.ts";
import { classReference } from "./docs/class-reference.ts";
import { commandOptions } from "./docs/command-options.ts";
import { withSections } from "./docs/markdown.ts";
import { presetValues } from "./docs/preset-values.ts";
import { type Schema, schemaKeys } from "./docs/schema-keys.ts";
import { settingsReference } from "./docs/settings-reference.ts";

type Files = Record<string, string>;

const jsonSchema = (schema: z.core.$ZodType) => z.toJSONSchema(schema, { io: "input" });
const keysOf = (schema: z.core.$ZodType) => schemaKeys(jsonSchema(schema) as Schema);

/** A page that is written by hand, with its generated sections brought up to date. */
function page(file: string, sections: Record<string, string[]>): Files {
  return { [file]: withSections(readFileSync(join(root, file), "utf8").trimEnd(), sections) };
}

/** The bindings must have been generated. */
export const filesToWrite = async (): Promise<Files> => ({
  "docs/reference/classes.md": await classReference(),
  "docs/reference/settings.md": settingsReference(),
  ...page("docs/reference/command.md", commandOptions()),
  ...page("docs/reference/material-presets.md", { presets: presetValues() }),
  ...page("docs/reference/banks.md", { "bank keys": keysOf(bankSchema) }),
  ...page("docs/reference/scenario-keys.md", { "scenario keys": keysOf(scenarioSchema) }),
  "addons/earshot/bank.schema.json": JSON.stringify(jsonSchema(bankSchema), null, 2),
  "scenarios/scenario.schema.json": JSON.stringify(jsonSchema(scenarioSchema), null, 2),
});

export function writeFiles(files: Files): void {
  for (const [file, text] of Object.entries(files)) writeFileSync(join(root, file), `${text}\n`);
}

export function staleFiles(files: Files): string[] {
  const read = (file: string) => existsSync(join(root, file)) && readFileSync(join(root, file), "utf8");
  return Object.entries(files).flatMap(([file, text]) => (read(file) === `${text}\n` ? [] : [file]));
}
