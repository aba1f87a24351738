// Runs Godot on a scratch project, and turns the ways in which it dies or idles into messages.
import { type ChildProcess, spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { ADDON_PATH } from "./install/addon-files.ts";
import { installAddon } from "./install/install-addon.ts";
import { addonDir } from "./paths.ts";
import type { RunResult } from "./process.ts";
import { ensureGodot } from "./setup/godot.ts";
import type { Command } from "./setup/sysroot.ts";
import { ensurePrograms } from "./setup/system-packages.ts";
import { UserError } from "./user-error.ts";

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

const XVFB_START_SECONDS = 30;
/** Godot idles for ever after these, so it is stopped as soon as the rest of the message is out. */
const SCRIPT_FAILURE = /Parse Error|Compile Error|Failed to load script/;
const SCRIPT_FAILURE_GRACE_MS = 500;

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

const children = new Set<ChildProcess>();
process.on("exit", () => children.forEach(stop));

/** In a process group of its own, because `GODOT` may name a wrapper script. */
function start(program: string, args: string[], env: Record<string, string>): ChildProcess {
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: process.platform !== "win32",
  });
  children.add(child);
  child.on("close", () => children.delete(child));
  return child;
}

function stop(child: ChildProcess): void {
  if (child.pid === undefined || !children.has(child)) return;
  // Xvfb removes its socket only when it is asked to end.
  const signal = child.spawnfile === "Xvfb" ? "SIGTERM" : "SIGKILL";
  try {
    process.kill(-child.pid, signal);
  } catch {
    child.kill(signal);
  }
}

/** Time in which this process is busy, and so reads nothing from its children, does not count against them. */
function afterWaiting(seconds: number, action: () => void): NodeJS.Timeout {
  const STEP_MS = 100;
  let leftMs = seconds * 1000;
  const timer = setInterval(() => {
    leftMs -= STEP_MS;
    if (leftMs > 0) return;
    clearInterval(timer);
    action();
  }, STEP_MS);
  return timer;
}

async function startXvfb(): Promise<{ server: ChildProcess; display: string }> {
  await ensurePrograms("Xvfb");
  const server = start("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"], {});
  let errors = "";
  server.stderr?.on("data", (text) => {
    errors += text;
  });
  const timer = afterWaiting(XVFB_START_SECONDS, () => stop(server));
  return new Promise<{ server: ChildProcess; display: string }>((resolve, reject) => {
    server.stdout?.once("data", (number) => resolve({ server, display: `:${String(number).trim()}` }));
    server.on("error", (error) => reject(new UserError(`cannot run Xvfb: ${error.message}`)));
    server.on("close", () => reject(new UserError(`Xvfb did not open a display for Godot's window.\n${errors}`)));
  }).finally(() => clearInterval(timer));
}

function watch(child: ChildProcess, { timeoutSeconds, isImport, onOutput }: GodotRun): Promise<RunResult> {
  const result: RunResult = { status: null, signal: null, timedOut: false, stdout: "", output: "" };
  let scriptTimer: NodeJS.Timeout | undefined;
  const timer = afterWaiting(timeoutSeconds, () => {
    result.timedOut = true;
    stop(child);
  });
  child.stdout?.setEncoding("utf8").on("data", (text: string) => {
    result.stdout += text;
    result.output += text;
    onOutput?.(text);
  });
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    result.output += text;
    onOutput?.(text);
    if (!isImport && SCRIPT_FAILURE.test(text)) scriptTimer ??= setTimeout(() => stop(child), SCRIPT_FAILURE_GRACE_MS);
  });
  return new Promise<RunResult>((resolve, reject) => {
    child.on("error", (error) => reject(new UserError(`cannot run Godot: ${error.message}`)));
    child.on("close", (status, signal) => resolve({ ...result, status, signal }));
  }).finally(() => {
    clearInterval(timer);
    clearTimeout(scriptTimer);
  });
}

function failureOf(result: RunResult, { timeoutSeconds, isImport }: GodotRun): string | undefined {
  if (!isImport && SCRIPT_FAILURE.test(result.output)) return "Godot could not load a script";
  if (result.timedOut) return `Godot hung: it did not finish in ${timeoutSeconds} s`;
  if (result.signal) return `Godot crashed (${result.signal})`;
  return undefined;
}

/** Throws where Godot hangs, crashes or cannot load a script. Any exit status is the caller's to judge. */
export async function runGodot(run: GodotRun): Promise<RunResult> {
  const { project, args, window, env, game } = run;
  const godot = game ?? (await ensureGodot());
  // A private display even on a desktop: a covered or minimised window stops drawing, and Movie Maker with it.
  const xvfb = window && process.platform === "linux" ? await startXvfb() : undefined;
  try {
    const displayArgs = xvfb ? ["--display-driver", "x11"] : window ? [] : ["--headless"];
    const child = start(godot.program, [...godot.args, ...(game ? [] : ["--path", project]), ...displayArgs, ...args], {
      ...godot.env,
      ...(xvfb && { DISPLAY: xvfb.display }),
      ...env,
    });
    const result = await watch(child, run);
    const failure = failureOf(result, run);
    if (failure) throw new UserError(`${failure}. Its last output:\n${result.output.slice(-6000)}`);
    return result;
  } finally {
    if (xvfb) stop(xvfb.server);
  }
}
