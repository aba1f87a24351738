import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";

/** The files that Godot's own scan would find, relative to the project. */
export function scannedFiles(project: string): string[] {
  const visited = new Set<string>();
  const search = (prefix: string): string[] => {
    const folder = realpathSync(join(project, prefix));
    const isIgnored = prefix !== "" && [".gdignore", "project.godot"].some((name) => existsSync(join(folder, name)));
    if (isIgnored || visited.has(folder)) return [];
    visited.add(folder);
    return readdirSync(folder)
      .filter((name) => !name.startsWith("."))
      .flatMap((name) => {
        const found = statSync(join(folder, name), { throwIfNoEntry: false });
        return found?.isDirectory() ? search(`${prefix}${name}/`) : found?.isFile() ? [prefix + name] : [];
      });
  };
  return search("");
}
