// A game's TypeScript, checked, compiled and named in its project.

import { existsSync, readFileSync, renameSync, statSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { HIDING_FILE, hidePackages } from "../../support/godot/hide-packages.ts";
import { projectFolder } from "../../support/godot/project-folder.ts";
import { noteInput } from "../../support/read-input.ts";
import { UserError } from "../../support/user-error.ts";
import { checkOutputs, writeOutput } from "../../support/write-output.ts";
import { isBundle } from "../../ts/shared/bundle-format.ts";
import { compileGame } from "./compile.ts";
import { namedBundle, withBundleNamed } from "./project-file.ts";
import { checkTypes, GAME_CONFIG, TYPINGS } from "./type-check.ts";

const DEFAULT_ENTRY = "src/main.ts";
const DEFAULT_OUT = "game.js";

/** Both files are relative to the project. */
export interface BundleOptions {
  entry?: string;
  out?: string;
  check?: boolean;
}

export interface Bundled {
  /** As Godot names it. */
  bundle: string;
  bytes: number;
  sources: string[];
  warnings: string[];
  /** The project's files that were made or changed besides. */
  changed: string[];
}

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

function outputOf(project: string, out: string): { file: string; bundle: string } {
  const file = resolve(project, out.replace(/^res:\/\//, ""));
  const inside = relative(project, file).replaceAll("\\", "/");
  if (/^\w+:\/\/(?<!res:\/\/)/.test(out) || inside.startsWith("../") || isAbsolute(inside))
    throw new UserError(`the bundle ${out} is outside the project, where an export would not find it.`);
  checkOutputs({ "--out": file });
  if (isFile(file) && statSync(file).size > 0 && !isBundle(readFileSync(file, "utf8")))
    throw new UserError(`${file} exists and is not a bundle. Move it, or name another with --out.`);
  return { file, bundle: `res://${inside}` };
}

/** A fault leaves the last bundle as it was. */
export async function bundleGame(given: string, options: BundleOptions = {}): Promise<Bundled> {
  const project = projectFolder(given);
  const projectFile = join(project, "project.godot");

  const entry = resolve(project, options.entry ?? DEFAULT_ENTRY);
  if (!isFile(entry)) throw new UserError(`there is no ${entry}. Write the game there, or name its file with --entry.`);
  const named = namedBundle(readFileSync(projectFile, "utf8"));
  const { file, bundle } = outputOf(project, options.out ?? (named || DEFAULT_OUT));

  const changed: string[] = [];
  const change = (name: string, text: string) => {
    writeOutput(join(project, name), text);
    changed.push(name);
  };
  const checks = options.check ?? true;
  if (checks && !existsSync(join(project, "tsconfig.json")))
    change("tsconfig.json", `${JSON.stringify(GAME_CONFIG, null, 2)}\n`);
  const { text, sources, warnings } = await compileGame(project, entry);
  for (const name of [...sources, "tsconfig.json", TYPINGS]) noteInput(resolve(project, name));
  checkOutputs({ "--out": file });
  if (checks) await checkTypes(project, entry);
  // A game that starts meanwhile finds the old one or the new one.
  writeOutput(`${file}.partial`, text);
  renameSync(`${file}.partial`, file);
  if (named !== bundle) change("project.godot", withBundleNamed(readFileSync(projectFile, "utf8"), bundle));
  if (hidePackages(project)) changed.push(HIDING_FILE);
  return { bundle, bytes: Buffer.byteLength(text), sources, warnings, changed };
}
