// A scratch copy of a game's project, with the built addon and the test range's scripts in it.

import { constants, cpSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { prepareProject, runGodot } from "../../tools/godot-run.ts";
import { ensureAddon } from "../../tools/install/ready-addon.ts";
import { root } from "../../tools/paths.ts";
import { progress } from "../../tools/process.ts";
import { UserError } from "../../tools/user-error.ts";

/** Where the range's scripts are, in such a copy. */
export const RANGE_IN_GAME = "addons/earshot_range";
const NOT_COPIED = [".git", "node_modules"];
const IMPORT_SECONDS = 1800;

const copies = new Map<string, Promise<string>>();

async function copyOf(folder: string): Promise<string> {
  await ensureAddon();
  progress(`Copying and importing ${folder}`);
  const project = mkdtempSync(join(tmpdir(), "earshot-level-"));
  process.once("exit", () => rmSync(project, { recursive: true, force: true }));
  // Links are followed, or the import would write through them.
  cpSync(folder, project, {
    recursive: true,
    dereference: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    filter: (path) => path === folder || (!NOT_COPIED.includes(basename(path)) && existsSync(path)),
  });
  prepareProject(project);
  cpSync(join(root, "project", "range"), join(project, RANGE_IN_GAME), { recursive: true });
  await runGodot({ project, args: ["--import"], window: false, timeoutSeconds: IMPORT_SECONDS, isImport: true });
  return project;
}

/** `given` is the project's folder or its project.godot. Nothing in it is changed. */
export function scratchProject(given: string): Promise<string> {
  const folder = statSync(given, { throwIfNoEntry: false })?.isFile() ? dirname(given) : given;
  if (!existsSync(join(folder, "project.godot"))) throw new UserError(`${folder} has no project.godot.`);
  const copy = copies.get(folder) ?? copyOf(folder);
  copies.set(folder, copy);
  return copy;
}
