import type { Bank } from "../../ts/events/bank.ts";
import { readBank } from "../../ts/events/read-bank.ts";

/** A recording's name ends in its length in seconds, as in "crack-0.25". One that begins with "lost" is missing. */
export function load(path: string) {
  return path.startsWith("lost")
    ? `the file ${path} is missing.`
    : { stream: path, seconds: Number(path.split("-")[1] ?? 1) };
}

export function bankOf(content: object): Bank<string> {
  return readBank({ version: 1, ...content }, load);
}

/** Rows that all play one sound. */
export function rowsOf(...rows: object[]): Bank<string> {
  return bankOf({ sounds: { any: { recordings: ["any"] } }, rows: rows.map((row) => ({ sound: "any", ...row })) });
}
