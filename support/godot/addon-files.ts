// What an addon's folder holds, and the record by which a later install tells those files from a user's.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import manifest from "../../package.json" with { type: "json" };
import { UserError } from "../user-error.ts";

export const ADDON_PATH = "addons/earshot";
export const EXTENSION_FILE = "earshot.gdextension";
/** Godot neither imports nor exports a name that begins with a dot. */
export const RECORD_FILE = ".installed.json";

const LIBRARY_LINE = /^([\w.]+) = "(bin\/[^"]+)"\r?\n/gm;
const recordSchema = z.object({
  version: z.literal(1),
  addon_version: z.string(),
  sha256: z.record(z.string(), z.string()),
});

export type InstallRecord = z.infer<typeof recordSchema>;
/** By their paths in the addon's folder, with forward slashes. */
export type AddonFiles = Map<string, Buffer>;

export function sha256(content: Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile())
    .map((path) => path.replaceAll("\\", "/"))
    .sort();
}

/** The files to install from a built addon. Only the libraries that it has stay listed: a missing one fails an export. */
export function addonFiles(folder: string): AddonFiles {
  const paths = filesUnder(folder).filter((path) => !/\.(uid|import)$|\.partial\b/.test(path) && path !== RECORD_FILE);
  const files = new Map(paths.map((path) => [path, readFileSync(join(folder, path))]));
  const listed = String(files.get(EXTENSION_FILE) ?? "").replace(LIBRARY_LINE, (line, _, path) =>
    files.has(path) ? line : "",
  );
  files.set(EXTENSION_FILE, Buffer.from(listed));
  if (platformsOf(files).length === 0)
    throw new UserError(`the addon is not built: ${folder} has no library. Run "npm run build".`);
  const hashes = Object.fromEntries([...files].map(([path, content]) => [path, sha256(content)]));
  const record: InstallRecord = { version: 1, addon_version: manifest.version, sha256: hashes };
  return files.set(RECORD_FILE, Buffer.from(`${JSON.stringify(record, null, 2)}\n`));
}

/** As Godot tags them, such as `linux.x86_64`. */
export function platformsOf(files: AddonFiles): string[] {
  return [...String(files.get(EXTENSION_FILE)).matchAll(LIBRARY_LINE)].map(([, tags]) => tags.replace(".single", ""));
}

/** Nothing where the record is missing or cannot be understood. Every file then counts as the user's. */
export function readRecord(folder: string): InstallRecord | undefined {
  const file = join(folder, RECORD_FILE);
  if (!existsSync(file)) return undefined;
  try {
    return recordSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}
