import { appendFileSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { prepareProject, runGodot } from "../../support/godot/run.ts";
import { root } from "../../support/paths.ts";
import { outcomeOf } from "../godot/scripts.ts";

/** A copy of the game with the addon in it, and no bundle yet. It lasts for one test. */
export function scratchGame(earshotSettings = ""): string {
  const project = mkdtempSync(join(tmpdir(), "earshot game "));
  onTestFinished(() => rmSync(project, { recursive: true, force: true }));
  cpSync(join(root, "tests/scripting/project"), project, { recursive: true });
  prepareProject(project);
  if (earshotSettings) appendFileSync(join(project, "project.godot"), `\n[earshot]\n\n${earshotSettings}\n`);
  return project;
}

export async function play(project: string, args: string[]) {
  const { output, status } = await runGodot({ project, args, window: false, timeoutSeconds: 120 });
  return { ...outcomeOf(output), status };
}
