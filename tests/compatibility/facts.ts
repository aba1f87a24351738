// What a release was seen to do, as texts by name. A later version must give each again, and may give more.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export type Facts = Record<string, string>;

export const EXISTS = "exists";
export const CHECKSUM_FILE = "sha256.txt";
export const compatibilityDir = fileURLToPath(new URL(".", import.meta.url));

export const RELEASES = readdirSync(compatibilityDir)
  .filter((name) => name.startsWith("released-"))
  .map((name) => ({ version: name.replace("released-", ""), folder: join(compatibilityDir, name) }));

export function recorded(folder: string, part: string): Facts {
  return JSON.parse(readFileSync(join(folder, "facts", `${part}.json`), "utf8"));
}

export function differences(released: Facts, today: Facts): string[] {
  return Object.entries(released)
    .filter(([name, text]) => today[name] !== text)
    .map(([name, text]) => `${name}: was ${text}, is ${today[name] ?? "gone"}`);
}

/** One fact for each leaf. A list of numbers is a leaf, and rounding hides the order of arithmetic. */
export function flatten(name: string, value: unknown): Facts {
  const isBranch = typeof value === "object" && value !== null && Object.values(value).some(isNoNumber);
  const isLeaf = Array.isArray(value) ? !isBranch : typeof value !== "object" || value === null;
  if (isLeaf) return { [name]: String(JSON.stringify(value, rounded)) };
  const parts = Object.entries(value as object).map(([key, item]) => flatten(`${name}.${key}`, item));
  return Object.assign(Array.isArray(value) ? { [name]: `list of ${value.length}` } : {}, ...parts);
}

const isNoNumber = (item: unknown) => typeof item !== "number" && item !== null;

function rounded(_: string, value: unknown): unknown {
  if (typeof value !== "number") return value;
  return Number.isFinite(value) ? Number(value.toFixed(6)) : String(value);
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile())
    .map((path) => path.replaceAll("\\", "/"))
    .sort();
}

/** In the form of `sha256sum`. */
export function checksumsOf(folder: string): string {
  const sha256 = (path: string) =>
    createHash("sha256")
      .update(readFileSync(join(folder, path)))
      .digest("hex");
  return filesUnder(folder)
    .filter((path) => path !== CHECKSUM_FILE)
    .map((path) => `${sha256(path)}  ${path}\n`)
    .join("");
}
