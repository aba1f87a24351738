// The manual's page of settings, from the table that the addon itself uses.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS, type Setting } from "../ts/godot/settings-table.ts";
import { root } from "./paths.ts";

const FILE = join(root, "docs/settings.md");
const MOST_LISTED_CHOICES = 6;

const INTRODUCTION = `# Settings

Each is a project setting under \`earshot/\`, and a property of the \`Earshot\` singleton. A change takes effect in play.
A bad value gets one warning, and the nearest good one is used.

\`npm run format\` writes this page from \`ts/godot/settings-table.ts\`.

| Setting | Property | Default | Meaning |
|---|---|---|---|`;

function rowOf([name, setting]: [string, Setting<unknown>]): string {
  const { path, doc, choices = [] } = setting;
  const isListed = choices.length > 0 && choices.length <= MOST_LISTED_CHOICES;
  const listed = isListed ? `One of ${choices.map((choice) => `\`${choice}\``).join(", ")}. ` : "";
  return `| \`${path.replace("earshot/", "")}\` | \`${name}\` | \`${JSON.stringify(setting.default)}\` | ${listed}${doc} |`;
}

const page = () => `${[INTRODUCTION, ...Object.entries(SETTINGS).map(rowOf)].join("\n")}\n`;

export function writeSettingsPage(): void {
  writeFileSync(FILE, page());
}

export function isSettingsPageCurrent(): boolean {
  return readFileSync(FILE, "utf8") === page();
}
