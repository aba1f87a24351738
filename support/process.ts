// Finds and runs other programs.
import { spawn } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { atExit } from "./at-exit.ts";
import { UserError } from "./user-error.ts";

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** The program and all that it started are stopped after this long, or when this process ends. */
  timeoutSeconds?: number;
  /** Pass the output through instead of collecting it. */
  inherit?: boolean;
  /** Given what it prints, as it comes. */
  onOutput?(text: string, stream: "stdout" | "stderr"): void;
  /** By default SIGKILL. */
  stopSignal?: NodeJS.Signals;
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

export interface Running {
  ended: Promise<RunResult>;
  stop(): void;
}

const TIMER_STEP_MS = 100;
const SHOWN_CHARACTERS = 8000;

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

/**
 * Time in which this process is busy, and so reads nothing from its children, does not count against them. Returns a
 * function that calls it off.
 */
export function afterWaiting(seconds: number, action: () => void): () => void {
  let leftMs = seconds * 1000;
  const timer = setInterval(() => {
    leftMs -= TIMER_STEP_MS;
    if (leftMs > 0) return;
    clearInterval(timer);
    action();
  }, TIMER_STEP_MS);
  return () => clearInterval(timer);
}

export function start(program: string, args: string[], options: RunOptions = {}): Running {
  const { cwd, env, timeoutSeconds, inherit, onOutput, stopSignal = "SIGKILL" } = options;
  // The program may be a wrapper script. A process group of its own does not get the terminal's Ctrl-C, hence `atExit`.
  const hasOwnGroup = timeoutSeconds !== undefined && process.platform !== "win32";
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: inherit ? ["ignore", "inherit", "inherit"] : ["ignore", "pipe", "pipe"],
    detached: hasOwnGroup,
  });

  let hasEnded = false;
  const stop = () => {
    if (hasEnded || child.pid === undefined) return;
    try {
      process.kill(hasOwnGroup ? -child.pid : child.pid, stopSignal);
    } catch {
      // Already gone.
    }
  };

  const result = { timedOut: false, stdout: "", output: "" };
  for (const stream of ["stdout", "stderr"] as const)
    child[stream]?.setEncoding("utf8").on("data", (text: string) => {
      if (stream === "stdout") result.stdout += text;
      result.output += text;
      onOutput?.(text, stream);
    });

  const timeOut = () => {
    result.timedOut = true;
    stop();
  };
  const watches = timeoutSeconds === undefined ? [] : [afterWaiting(timeoutSeconds, timeOut), atExit(stop)];
  const ended = new Promise<RunResult>((resolve, reject) => {
    child.on("error", (error) => reject(new UserError(`cannot run ${program}: ${error.message}`)));
    child.on("close", (status, signal) => resolve({ ...result, status, signal }));
  }).finally(() => {
    hasEnded = true;
    for (const callOff of watches) callOff();
  });
  return { ended, stop };
}

export async function run(program: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  return start(program, args, options).ended;
}

/** `cause` is a sentence without its full stop. */
export function failureWith(cause: string, output: string): UserError {
  return new UserError(`${cause}. Its last output:\n${output.slice(-SHOWN_CHARACTERS)}`);
}

/** Runs a program that has to succeed, and returns its standard output. */
export async function runChecked(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  const result = await run(program, args, options);
  if (result.status === 0) return result.stdout;
  const how = result.timedOut
    ? `did not finish in ${options.timeoutSeconds} s`
    : `failed (${result.signal ?? `exit status ${result.status}`})`;
  throw failureWith(`${program} ${how}`, result.output);
}
