// Puts a built addon in a project, over any older one, and loses no file that a user made or changed.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../user-error.ts";
import {
  ADDON_PATH,
  type AddonFiles,
  addonFiles,
  filesUnder,
  platformsOf,
  RECORD_FILE,
  readRecord,
  sha256,
} from "./addon-files.ts";
import { listExtensions } from "./extension-list.ts";

export interface Installation {
  folder: string;
  platforms: string[];
  /** Where the older addon recorded it. */
  previousVersion?: string;
  written: string[];
  /** The older addon's files that this one lacks. */
  removed: string[];
  /** Copies of the replaced files that the older addon's record does not list as they are. */
  backup?: { folder: string; files: string[] };
}

/** All are written before any is put in place, so a full disk changes nothing, and a running Godot keeps its library. */
function writeTogether(folder: string, files: AddonFiles): void {
  mkdirSync(folder, { recursive: true });
  const staging = mkdtempSync(join(folder, ".partial-"));
  try {
    const moves = [...files].map(([path, content], index) => {
      const [from, to] = [join(staging, `${index}`), join(folder, path)];
      mkdirSync(dirname(to), { recursive: true });
      writeFileSync(from, content, { mode: path.startsWith("bin/") ? 0o755 : 0o644 });
      return [from, to];
    });
    for (const [from, to] of moves) renameSync(from, to);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** In a hidden folder, or Godot would load the older addon too. */
function backUp(project: string, files: string[]): Installation["backup"] {
  if (files.length === 0) return undefined;
  const folder = mkdtempSync(join(project, ".earshot-backup-"));
  for (const path of files) cpSync(join(project, ADDON_PATH, path), join(folder, path), { dereference: true });
  return { folder, files };
}

function replaceFiles(project: string, files: AddonFiles): Omit<Installation, "folder" | "platforms"> {
  const folder = join(project, ADDON_PATH);
  const record = readRecord(folder);
  const read = (path: string) => readFileSync(join(folder, path));
  const has = (path: string) => existsSync(join(folder, path));
  const isOurs = (path: string) =>
    path === RECORD_FILE
      ? record !== undefined
      : path in (record?.sha256 ?? {}) && record?.sha256[path] === sha256(read(path));

  const changed = new Map([...files].filter(([path, content]) => !has(path) || !read(path).equals(content)));
  const written = [...changed.keys()];
  const removed = record ? filesUnder(folder).filter((path) => !files.has(path) && isOurs(path)) : [];
  const backup = backUp(
    project,
    written.filter((path) => has(path) && !isOurs(path)),
  );
  writeTogether(folder, changed);
  for (const path of removed) rmSync(join(folder, path));
  return { previousVersion: record?.addon_version, written, removed, backup };
}

export function installAddon(source: string, project: string): Installation {
  const files = addonFiles(source);
  const folder = join(project, ADDON_PATH);
  try {
    const isLinkToSource = existsSync(folder) && realpathSync(folder) === realpathSync(source);
    const changes = isLinkToSource ? { written: [], removed: [] } : replaceFiles(project, files);
    listExtensions(project);
    return { folder, platforms: platformsOf(files), ...changes };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    const cure = code === "EBUSY" || code === "EPERM" ? " If Godot has the project open, close it and try again." : "";
    throw new UserError(`cannot install into ${folder}: ${message}.${cure}`);
  }
}
