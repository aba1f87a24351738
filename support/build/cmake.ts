// Installs the build's programs, and runs CMake. What is built, and how, is in CMakeLists.txt.
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { addonDir, buildDir, root } from "../paths.ts";
import { HOST_LIBRARY } from "../platforms.ts";
import { failureWith, run } from "../process.ts";
import { folderVariable, NATIVE_LIBRARIES } from "../setup/libraries.ts";
import { ensurePrograms, type SystemProgram } from "../setup/system-packages.ts";
import { UserError } from "../user-error.ts";

export const ADDON_LIBRARY = join(addonDir, "bin", HOST_LIBRARY);

/** CMake reads these only when it first configures a folder. */
const SETTINGS = ["CC", "CXX", "EARSHOT_WERROR", ...Object.keys(NATIVE_LIBRARIES).map(folderVariable)];
/** Ninja's steps and the generators' own progress, less the checks that every build makes. */
const SHOWN_LINE = /^(» |\[\d+\/\d+\] (?!Re-checking|Checking))/;
const GENERATOR_FAULT = /^earshot: (.*)/m;

export interface BuildOptions {
  /** One of CMakePresets.json. */
  preset?: string;
  /** For the preset's toolchain. The folder is configured afresh when it changes. */
  env?: Record<string, string>;
}

export const presetFolder = (preset = "host") => join(buildDir, preset);

export function buildPrograms(): SystemProgram[] {
  const compilers: SystemProgram[] = process.env.CC || process.env.CXX ? [] : ["g++", "gcc"];
  return [...compilers, "cmake", "ninja"];
}

function progressPrinter(): (text: string) => void {
  let unfinished = "";
  return (text) => {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (SHOWN_LINE.test(line)) console.error(line);
  };
}

/** Brings targets up to date. It may be called from several processes at once. */
export async function buildTargets(targets: string[], { preset = "host", env = {} }: BuildOptions = {}): Promise<void> {
  if (process.platform !== "linux")
    throw new UserError(
      "the addon builds on Linux only. Here, install a release's tarball or zip, which has it built.",
    );
  await ensurePrograms(...buildPrograms());
  const settings = JSON.stringify([root, env, ...SETTINGS.map((name) => process.env[name] ?? "")]);
  const variables = { PRESET: preset, TARGETS: targets.join(";"), JOBS: availableParallelism(), SETTINGS: settings };
  const args = Object.entries(variables).map(([name, value]) => `-D${name}=${value}`);
  const options = { cwd: root, env, onOutput: progressPrinter() };
  const { status, output } = await run("cmake", [...args, "-P", "cmake/locked-build.cmake"], options);
  if (status === 0) return;
  const fault = GENERATOR_FAULT.exec(output)?.[1];
  throw fault?.endsWith(".") ? new UserError(fault) : failureWith("the build failed", output);
}

/** Returns the file of a target that is named as its file. */
export async function buildTarget(target: string, options: BuildOptions = {}): Promise<string> {
  await buildTargets([target], options);
  return join(presetFolder(options.preset), target);
}

/** Makes `addons/earshot` complete. */
export function buildAddon(): Promise<void> {
  return buildTargets(["addon"]);
}

/** Returns the file of the packed KEMAR set. */
export async function buildHrtf(): Promise<string> {
  await buildTargets(["hrtf"]);
  return join(presetFolder(), "kemar.hrtf");
}

/** Builds and loads one of the Node-API modules of cmake/tests.cmake. */
export async function loadNodeModule<Exports>(name: "rays" | "dsp" | "convolution"): Promise<Exports> {
  return createRequire(import.meta.url)(await buildTarget(`${name}.node`));
}
