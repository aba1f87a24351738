// A scratch copy of a game's project, with the built addon and the test range's scripts in it.

import { constants, cpSync, existsSync } from "node:fs";
import { basename, join } from "node:path";
import { folderUntilExit } from "../../tools/folders.ts";
import { importProject, prepareProject } from "../../tools/godot-run.ts";
import { ensureAddon } from "../../tools/install/ready-addon.ts";
import { progress } from "../../tools/progress.ts";
import { copyRange, RANGE_IN_GAME } from "../capture/range-project.ts";
import { projectFolder } from "../project-folder.ts";

const NOT_COPIED = [".git", "node_modules"];

const copies = new Map<string, Promise<string>>();

async function copyOf(folder: string): Promise<string> {
  await ensureAddon();
  progress(`Copying and importing ${folder}`);
  const project = folderUntilExit("level");
  // Links are followed, or the import would write through them.
  cpSync(folder, project, {
    recursive: true,
    dereference: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    filter: (path) => path === folder || (!NOT_COPIED.includes(basename(path)) && existsSync(path)),
  });
  prepareProject(project);
  copyRange(join(project, RANGE_IN_GAME));
  await importProject(project);
  return project;
}

/** `given` is the project's folder or its project.godot. Nothing in it is changed. */
export function scratchProject(given: string): Promise<string> {
  const folder = projectFolder(given);
  const copy = copies.get(folder) ?? copyOf(folder);
  copies.set(folder, copy);
  return copy;
}
