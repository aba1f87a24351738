// Godot's own analyzer is the linter of GDScript: every script must load with its warnings taken as errors.

import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeRigProject } from "../analysis/capture/capture-project.ts";
import { inScratchFolder } from "../support/folders.ts";
import { prepareProject, runGodot } from "../support/godot/run.ts";
import { root } from "../support/paths.ts";
import { progress } from "../support/progress.ts";
import { UserError } from "../support/user-error.ts";

const copyOf = (source: string) => (folder: string) => cpSync(join(root, source), folder, { recursive: true });
const PROJECTS = [
  writeRigProject,
  copyOf("tests/godot/project"),
  copyOf("tests/release/game"),
  copyOf("tools/sweep/project"),
];
const WARNINGS = [
  "untyped_declaration",
  "unused_variable",
  "unused_local_constant",
  "unused_parameter",
  "unreachable_code",
  "shadowed_variable",
  "shadowed_variable_base_class",
  "standalone_expression",
  "narrowing_conversion",
  "integer_division",
  "redundant_await",
];

async function check(project: string, writeProject: (folder: string) => void): Promise<void> {
  writeProject(project);
  const scripts = readdirSync(project, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".gd"));
  const loads = scripts.map((file) => `\tload(${JSON.stringify(`res://${file}`)})`);
  prepareProject(project);
  writeFileSync(
    join(project, "override.cfg"),
    ["[debug]", ...WARNINGS.map((name) => `gdscript/warnings/${name}=2`)].join("\n"),
  );
  writeFileSync(
    join(project, "load_all.gd"),
    ["extends SceneTree", "func _init() -> void:", ...loads, "\tquit()", ""].join("\n"),
  );
  await runGodot({ project, args: ["--script", "res://load_all.gd"], window: false, timeoutSeconds: 120 });
}

/** The addon must be built, since the scripts name its classes. */
export async function checkGdScript(): Promise<boolean> {
  progress("Checking GDScript");
  try {
    for (const writeProject of PROJECTS) await inScratchFolder("lint", (project) => check(project, writeProject));
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(error.message);
    return false;
  }
}
