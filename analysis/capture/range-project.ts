// The test range as a project of its own, which nothing of the demo beside it can reach.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../tools/paths.ts";

const rangeDir = join(root, "project", "range");

export function writeRangeProject(folder: string): void {
  cpSync(rangeDir, join(folder, "range"), { recursive: true, filter: (path) => !path.endsWith(".uid") });
  // Under its usual name, the demo's editor would warn of a project within a project.
  cpSync(join(rangeDir, "project.cfg"), join(folder, "project.godot"));
}
