import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../user-error.ts";

/** `given` is a Godot project's folder, or its project.godot. */
export function projectFolder(given: string): string {
  if (!existsSync(given)) throw new UserError(`${given} does not exist. Give the folder that holds project.godot.`);
  const folder = resolve(statSync(given).isFile() && basename(given) === "project.godot" ? dirname(given) : given);
  if (!existsSync(join(folder, "project.godot")))
    throw new UserError(
      `${folder} is not a Godot project: it has no project.godot. Create the project in Godot first.`,
    );
  return folder;
}
