// Turns the schema's errors into messages that name the row.
import type { core } from "zod/mini";
import { suggestion } from "../shared/suggestion.ts";
import {
  BANK_VERSION,
  bankSchema,
  layerSchema,
  rowSchema,
  soundSchema,
  stemSchema,
  trackSchema,
  versionSchema,
} from "./bank-schema.ts";

type Path = PropertyKey[];

const SINGULARS: Record<string, string> = {
  rows: "row",
  sounds: "sound",
  music: "track",
  versions: "version",
  layers: "layer",
  recordings: "recording",
};

function valueAt(document: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], document);
}

/** Such as `row 3 ("shot"), kind`. Numbers count from 1. */
export function placeOf(document: unknown, path: Path): string {
  const words: string[] = [];
  for (let at = 0; at < path.length; at++) {
    const [key, item] = [String(path[at]), path[at + 1]];
    if (!Object.hasOwn(SINGULARS, key) || item === undefined) {
      words.push(key);
      continue;
    }
    const { name, event } = (valueAt(document, path.slice(0, ++at + 1)) ?? {}) as Record<string, unknown>;
    const label = [name, event].find((value) => value && typeof value === "string");
    words.push(
      `${SINGULARS[key]} ${typeof item === "number" ? item + 1 : `"${String(item)}"`}${label ? ` ("${label}")` : ""}`,
    );
  }
  return words.join(", ") || "the bank";
}

function keysAt(path: Path): string[] {
  const bySection = {
    rows: [rowSchema],
    sounds: [soundSchema, versionSchema, layerSchema],
    music: [trackSchema, stemSchema],
  };
  return Object.keys((bySection[path[0] as keyof typeof bySection]?.[path.length / 2 - 1] ?? bankSchema).shape);
}

function faultOf(issue: core.$ZodIssue, value: unknown): string {
  const shown = typeof value === "object" && value ? "that" : typeof value === "string" ? `"${value}"` : String(value);
  if (issue.code === "unrecognized_keys")
    return `there is no key "${issue.keys[0]}". ${suggestion(issue.keys[0], keysAt(issue.path))}`;
  if (issue.path.join() === "version")
    return typeof value === "number" && value > BANK_VERSION
      ? `${value} was made for a later Earshot. Update the addon.`
      : `it must be ${BANK_VERSION}.`;
  if (value === undefined) return "it is missing.";
  switch (issue.code) {
    case "invalid_value":
      return `${shown} is unknown. ${suggestion(String(value), issue.values.map(String))}`;
    case "invalid_type":
      return `${shown} is no ${issue.expected === "record" ? "object" : issue.expected}.`;
    case "too_small":
      return issue.origin === "number" ? `${shown} is under ${issue.minimum}.` : "it is empty.";
    case "too_big":
      return issue.origin === "number" ? `${shown} is over ${issue.maximum}.` : `it has over ${issue.maximum} items.`;
    case "invalid_key":
      return "a name is empty.";
    default:
      return `${shown} is no text, number, true or false, nor a list of them.`;
  }
}

export function describeIssues(document: unknown, issues: core.$ZodIssue[]): string {
  // A misspelt key is also a missing one, and the spelling is the more useful thing to report.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const first = issues.find(({ path }) => path.join() === "version" && valueAt(document, path) !== undefined) ?? issue;
  return `${placeOf(document, first.path)}: ${faultOf(first, valueAt(document, first.path))}`;
}
