import { spawn } from "node:child_process";
import { accessSync, constants, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { UserError } from "./user-error.ts";

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** The program and all that it started are killed after this long. */
  timeoutSeconds?: number;
  /** Pass the output through instead of collecting it. */
  inherit?: boolean;
}

export interface RunResult {
  /** `null` when a signal ended the program. */
  status: number | null;
  signal: string | null;
  timedOut: boolean;
  stdout: string;
  /** Standard output and standard error, interleaved. */
  output: string;
}

/** Progress goes to standard error, so that standard output holds results alone. */
export function progress(message: string): void {
  console.error(`» ${message}`);
}

export function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, process.platform === "win32" ? `${program}.exe` : program))
    .find((file) => {
      try {
        accessSync(file, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

const runningGroups = new Set<number>();

function killGroup(pid: number): void {
  try {
    process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
  } catch {
    // Already gone.
  }
}

// A process group of its own does not get the terminal's Ctrl-C.
process.on("exit", () => runningGroups.forEach(killGroup));
process.on("SIGINT", () => process.exit(130));
process.on("SIGTERM", () => process.exit(143));

export function run(program: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      cwd: options.cwd,
      env: { ...process.env, ...options.env },
      stdio: options.inherit ? ["ignore", "inherit", "inherit"] : ["ignore", "pipe", "pipe"],
      detached: options.timeoutSeconds !== undefined && process.platform !== "win32",
    });
    const result: RunResult = { status: null, signal: null, timedOut: false, stdout: "", output: "" };
    child.stdout?.setEncoding("utf8").on("data", (text: string) => {
      result.stdout += text;
      result.output += text;
    });
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      result.output += text;
    });
    const { pid } = child;
    let timer: NodeJS.Timeout | undefined;
    if (pid !== undefined && options.timeoutSeconds !== undefined) {
      runningGroups.add(pid);
      timer = setTimeout(() => {
        result.timedOut = true;
        killGroup(pid);
      }, options.timeoutSeconds * 1000);
    }
    child.on("error", (error) => reject(new UserError(`cannot run ${program}: ${error.message}`)));
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      if (pid !== undefined) runningGroups.delete(pid);
      resolve({ ...result, status, signal });
    });
  });
}

/** Runs a program that has to succeed, and returns its standard output. */
export async function runChecked(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  const result = await run(program, args, options);
  if (result.status === 0) return result.stdout;
  const how = result.timedOut
    ? `did not finish in ${options.timeoutSeconds} s`
    : `failed (${result.signal ?? `exit status ${result.status}`})`;
  throw new UserError(`${program} ${how}\n${result.output.slice(-8000)}`);
}

/** Fills `folder` once. It appears whole or not at all, so an interrupted or parallel run leaves no half of it. */
export async function cachedFolder(folder: string, fill: (staging: string) => Promise<void>): Promise<string> {
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const staging = mkdtempSync(`${folder}.partial-`);
  try {
    await fill(staging);
    if (!existsSync(folder)) renameSync(staging, folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return folder;
}
