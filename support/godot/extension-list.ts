// The first import that discovers an extension aborts at exit (godot#111048). One that is listed beforehand is not discovered.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scannedFiles } from "./scanned-files.ts";

/** Relative to the project. */
export function findExtensions(project: string): string[] {
  return scannedFiles(project).filter((path) => path.endsWith(".gdextension"));
}

export function listExtensions(project: string): void {
  const settings = join(project, "project.godot");
  const isShown =
    existsSync(settings) && /^config\/use_hidden_project_data_directory=false/m.test(readFileSync(settings, "utf8"));
  const folder = join(project, isShown ? "godot" : ".godot");
  const lines = findExtensions(project).map((path) => `res://${path}\n`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "extension_list.cfg"), lines.join(""));
}
