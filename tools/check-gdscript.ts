// Godot's own analyzer is the linter of GDScript: every script must load with its warnings taken as errors.
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { prepareProject, runGodot } from "./godot-run.ts";
import { root } from "./paths.ts";
import { progress } from "./process.ts";
import { UserError } from "./user-error.ts";

const PROJECTS = ["project", "tests/godot/project", "tests/release/game"];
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

async function check(folder: string): Promise<void> {
  const project = mkdtempSync(join(tmpdir(), "earshot-lint-"));
  try {
    cpSync(join(root, folder), project, { recursive: true });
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
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}

/** The addon must be built, since the scripts name its classes. */
export async function checkGdScript(): Promise<boolean> {
  progress("Checking GDScript");
  try {
    for (const folder of PROJECTS) await check(folder);
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(error.message);
    return false;
  }
}
