// Godot imports what it finds in a project's node_modules, and an export ships it, every package.json included.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scannedFiles } from "./scanned-files.ts";

const PACKAGES = "node_modules/";
const GODOT_OWN = /\.(gdextension|gd|gdshader|tscn|tres)$/;
const MAY_NAME_A_RESOURCE = /\.(godot|cfg|tscn|tres|gd|gdshader|cs|ts|json)$/;

export const HIDING_FILE = `${PACKAGES}.gdignore`;
export const HIDING_NOTE = `Wrote ${HIDING_FILE}, so that Godot neither imports nor exports the npm packages.`;

function usesPackages(project: string): boolean {
  const namesOne = (path: string) => readFileSync(join(project, path)).includes(`res://${PACKAGES}`);
  return scannedFiles(project).some((path) =>
    path.startsWith(PACKAGES) ? GODOT_OWN.test(path) : MAY_NAME_A_RESOURCE.test(path) && namesOne(path),
  );
}

/** Unless the game may take something of Godot's from there. Returns whether it wrote the file. */
export function hidePackages(project: string): boolean {
  if (!existsSync(join(project, PACKAGES)) || existsSync(join(project, HIDING_FILE))) return false;
  try {
    if (usesPackages(project)) return false;
    writeFileSync(join(project, HIDING_FILE), "");
    return true;
  } catch {
    // Packages may be read-only, and the game works all the same.
    return false;
  }
}
