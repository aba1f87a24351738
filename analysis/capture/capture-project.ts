// Puts the capture rig (project/capture) in a project of its own, or in a copy of a game's.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../support/paths.ts";

/** The rig's folder in a copy of a game's project. */
export const RIG_IN_GAME = "addons/earshot_capture";

const rigDir = join(root, "project", "capture");

export function copyRig(folder: string): void {
  cpSync(rigDir, folder, { recursive: true, filter: (path) => !path.endsWith(".uid") });
}

/** A project that holds the rig alone, so that no setting of the demo affects a capture. */
export function writeRigProject(folder: string): void {
  copyRig(join(folder, "capture"));
  // Under its usual name, the demo's editor would warn of a project within a project.
  cpSync(join(rigDir, "project.cfg"), join(folder, "project.godot"));
}

/** For project/capture/json.gd to read. */
export function writePlan(project: string, plan: object): void {
  writeFileSync(join(project, "earshot_plan.json"), JSON.stringify(plan));
}
