// A scratch copy of a game's project, with the built addon and the capture rig in it.

import { constants, cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { ensureAddon } from "../../support/build/ensure-addon.ts";
import { folderUntilExit } from "../../support/folders.ts";
import { projectFolder } from "../../support/godot/project-folder.ts";
import { importProject, prepareProject } from "../../support/godot/run.ts";
import { progress } from "../../support/progress.ts";
import { noteInput } from "../../support/read-input.ts";
import { isOwnPage } from "../../support/report-page.ts";
import { DEFAULT_WAVS } from "../../support/write-output.ts";
import { copyRig, RIG_IN_GAME } from "./capture-project.ts";

const NOT_COPIED = [".git", "node_modules"];

/** A report or WAV that this command wrote earlier is no part of the game, so it may be overwritten. */
function isEarlierOutput(path: string): boolean {
  if (Object.values(DEFAULT_WAVS).some((wav) => resolve(wav) === resolve(path))) return true;
  return /\.html?$/i.test(path) && statSync(path).isFile() && isOwnPage(readFileSync(path, "latin1"));
}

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
    filter(path) {
      const isCopied =
        path === folder || (!NOT_COPIED.includes(basename(path)) && existsSync(path) && !isEarlierOutput(path));
      if (isCopied) noteInput(path);
      return isCopied;
    },
  });
  prepareProject(project);
  copyRig(join(project, RIG_IN_GAME));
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
