// The committed files that are written from what the product itself uses: the reference pages, and the JSON schemas.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { scenarioSchema } from "../analysis/scenario/schema.ts";
import { root } from "../support/paths.ts";
import { SETTINGS, type Setting } from "../ts/shared/settings-table.ts";
import { bankSchema } from "../ts/sounds/bank-schema.ts";
import { classReference } from "./class-reference.ts";

type Files = Record<string, string>;

const MOST_LISTED_CHOICES = 6;

const INTRODUCTION = `# Settings

Each is a project setting under \`earshot/\`, and a property of the \`Earshot\` singleton. A change takes effect in play, unless it says otherwise.
A bad value gets one warning, and the nearest good one is used.

\`npm run format\` writes this page from \`ts/shared/settings-table.ts\`.

| Setting | Property | Default | Meaning |
|---|---|---|---|`;

function rowOf([name, setting]: [string, Setting<unknown>]): string {
  const { path, doc, choices = [] } = setting;
  const isListed = choices.length > 0 && choices.length <= MOST_LISTED_CHOICES;
  const listed = isListed ? `One of ${choices.map((choice) => `\`${choice}\``).join(", ")}. ` : "";
  return `| \`${path.replace("earshot/", "")}\` | \`${name}\` | \`${JSON.stringify(setting.default)}\` | ${listed}${doc} |`;
}

const schemaText = (schema: z.core.$ZodType) => JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2);

/** The bindings must have been generated. */
export const filesToWrite = async (): Promise<Files> => ({
  "docs/reference/classes.md": await classReference(),
  "docs/reference/settings.md": [INTRODUCTION, ...Object.entries(SETTINGS).map(rowOf)].join("\n"),
  "addons/earshot/bank.schema.json": schemaText(bankSchema),
  "scenarios/scenario.schema.json": schemaText(scenarioSchema),
});

export function writeFiles(files: Files): void {
  for (const [file, text] of Object.entries(files)) writeFileSync(join(root, file), `${text}\n`);
}

export function staleFiles(files: Files): string[] {
  const read = (file: string) => existsSync(join(root, file)) && readFileSync(join(root, file), "utf8");
  return Object.entries(files).flatMap(([file, text]) => (read(file) === `${text}\n` ? [] : [file]));
}
