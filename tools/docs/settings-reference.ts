// The manual's page of settings, from the table that also makes the project settings.
import { SETTINGS, type Setting } from "../../ts/shared/settings-table.ts";
import { code, table } from "./markdown.ts";

const MOST_LISTED_CHOICES = 6;

const INTRODUCTION = `# Settings

<!-- "npm run format" writes this page from the table of settings. Edit that table, and not this page. -->

You find these in **Project Settings > Earshot**. Each is also a property of the \`Earshot\` singleton, so
\`Earshot.output_mode = "speakers"\` changes \`earshot/output/mode\` while the game runs.

A change takes effect at once, unless its description says otherwise. If a value is not valid, Earshot warns once and uses
the nearest valid one. The [glossary](../glossary.md) explains the terms.`;

type Entry = [property: string, setting: Setting<unknown>];

const groupOf = ([, { path }]: Entry) => path.slice(0, path.lastIndexOf("/"));

function rowOf([property, setting]: Entry): string[] {
  const { path, doc, choices = [] } = setting;
  const isListed = choices.length > 0 && choices.length <= MOST_LISTED_CHOICES;
  const listed = isListed ? `One of ${choices.map(code).join(", ")}. ` : "";
  const value = JSON.stringify(setting.default).replaceAll(",", ", ");
  return [code(path), code(property), code(value), listed + doc];
}

export function settingsReference(): string {
  const entries: Entry[] = Object.entries(SETTINGS);
  const sections = [...new Set(entries.map(groupOf))].sort().flatMap((group) => {
    const rows = entries.filter((entry) => groupOf(entry) === group).map(rowOf);
    return [`## ${group}`, ...table(["Setting", "Property", "Default", "Meaning"], rows)];
  });
  return [INTRODUCTION, ...sections].join("\n\n");
}
