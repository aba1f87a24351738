// Runs Godot on a scratch project, and turns the ways in which it dies or idles into messages.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { addonDir } from "../paths.ts";
import { failureWith, type RunResult, start } from "../process.ts";
import { ensureGodot } from "../setup/godot.ts";
import type { Command } from "../setup/sysroot.ts";
import { ADDON_PATH } from "./addon-files.ts";
import { installAddon } from "./install-addon.ts";
import { onPrivateDisplay } from "./xvfb.ts";

export interface GodotRun {
  project: string;
  args: string[];
  /** Movie Maker and the RenderingDevice need a window; without one Godot runs `--headless`. */
  window: boolean;
  timeoutSeconds: number;
  env?: Record<string, string>;
  /** An import parses scripts before the assets that they preload exist. */
  isImport?: boolean;
  /** An exported game to run instead. `project` is then its folder. */
  game?: Command;
  /** Given what Godot prints, as it comes. */
  onOutput?(text: string): void;
}

/** Godot idles for ever after these, so it is stopped as soon as the rest of the message is out. */
const SCRIPT_FAILURE = /Parse Error|Compile Error|Failed to load script/;
const SCRIPT_FAILURE_GRACE_MS = 500;
const IMPORT_SECONDS = 1800;

/** Godot's errors and warnings, one a line. Those about the machine are none: software drawing has no V-Sync to set. */
export function complaintsIn(log: string): string[] {
  return log
    .split("\n")
    .filter((line) => /^(SCRIPT |SHADER )?(ERROR|WARNING)|leaked/.test(line) && !/V-Sync|as `root`/.test(line));
}

/** Gives a scratch project the built addon, and nothing of any that it had. */
export function prepareProject(folder: string): void {
  rmSync(join(folder, ADDON_PATH), { recursive: true, force: true });
  installAddon(addonDir, folder);
}

async function watch(run: GodotRun, displayArgs: string[], displayEnv = {}): Promise<RunResult> {
  const { project, args, timeoutSeconds, env, isImport, game, onOutput } = run;
  const godot = game ?? (await ensureGodot());
  let scriptTimer: NodeJS.Timeout | undefined;
  const running = start(godot.program, [...godot.args, ...(game ? [] : ["--path", project]), ...displayArgs, ...args], {
    env: { ...godot.env, ...displayEnv, ...env },
    timeoutSeconds,
    onOutput(text, stream) {
      onOutput?.(text);
      if (stream === "stderr" && !isImport && SCRIPT_FAILURE.test(text))
        scriptTimer ??= setTimeout(running.stop, SCRIPT_FAILURE_GRACE_MS);
    },
  });
  return running.ended.finally(() => clearTimeout(scriptTimer));
}

function failureOf(result: RunResult, { timeoutSeconds, isImport }: GodotRun): string | undefined {
  if (!isImport && SCRIPT_FAILURE.test(result.output)) return "Godot could not load a script";
  if (result.timedOut) return `Godot hung: it did not finish in ${timeoutSeconds} s`;
  if (result.signal) return `Godot crashed (${result.signal})`;
  return undefined;
}

/** Throws where Godot hangs, crashes or cannot load a script. Any exit status is the caller's to judge. */
export async function runGodot(run: GodotRun): Promise<RunResult> {
  // A private display even on a desktop: a covered or minimised window stops drawing, and Movie Maker with it.
  const result =
    run.window && process.platform === "linux"
      ? await onPrivateDisplay((display) => watch(run, ["--display-driver", "x11"], { DISPLAY: display }))
      : await watch(run, run.window ? [] : ["--headless"]);
  const failure = failureOf(result, run);
  if (failure) throw failureWith(failure, result.output);
  return result;
}

export function importProject(project: string): Promise<RunResult> {
  return runGodot({ project, args: ["--import"], window: false, timeoutSeconds: IMPORT_SECONDS, isImport: true });
}
