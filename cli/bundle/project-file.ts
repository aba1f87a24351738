// The setting in project.godot that names the bundle. The rest of the file stays as it is.
import { SETTINGS } from "../../ts/shared/settings-table.ts";

const [SECTION, KEY] = SETTINGS.script_bundle.path.split(/\/(.*)/);
const HEADING = new RegExp(`^[ \\t]*\\[${SECTION}\\][^\\r\\n]*(?:\\r?\\n){0,2}`, "m");
const LINE = new RegExp(`^[ \\t]*${KEY}[ \\t]*=[ \\t]*"((?:[^"\\\\]|\\\\.)*)"`, "m");

/** Empty where it names none. */
export function namedBundle(projectFile: string): string {
  return LINE.exec(projectFile)?.[1].replace(/\\(.)/g, "$1") ?? "";
}

export function withBundleNamed(projectFile: string, path: string): string {
  const line = `${KEY}=${JSON.stringify(path)}`;
  const newline = projectFile.includes("\r\n") ? "\r\n" : "\n";
  if (LINE.test(projectFile)) return projectFile.replace(LINE, () => line);
  if (HEADING.test(projectFile))
    return projectFile.replace(HEADING, (heading) => [heading.trimEnd(), "", line, ""].join(newline));
  return [projectFile.trimEnd(), "", `[${SECTION}]`, "", line, ""].join(newline);
}
