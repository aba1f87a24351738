// The first import that discovers an extension aborts at exit (godot#111048). One that is listed beforehand is not discovered.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The `.gdextension` files that Godot's own scan would find, relative to the project. */
export function findExtensions(project: string): string[] {
  const visited = new Set<string>();
  const search = (prefix: string): string[] => {
    const folder = realpathSync(join(project, prefix));
    const isIgnored = prefix !== "" && [".gdignore", "project.godot"].some((name) => existsSync(join(folder, name)));
    if (isIgnored || visited.has(folder)) return [];
    visited.add(folder);
    return readdirSync(folder)
      .filter((name) => !name.startsWith("."))
      .flatMap((name) => {
        if (statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory()) return search(`${prefix}${name}/`);
        return name.endsWith(".gdextension") ? [prefix + name] : [];
      });
  };
  return search("");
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
