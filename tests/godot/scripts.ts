// Runs the scripts of tests/godot/project in real Godot.
import { appendFileSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type MovieOptions, recordMovie } from "../../analysis/capture/movie.ts";
import { type Audio, sliceAudio } from "../../analysis/signal/audio.ts";
import { complaintsIn, type GodotRun, prepareProject, runGodot } from "../../support/godot/run.ts";
import { HOST_LIBRARY } from "../../support/platforms.ts";

const TIMEOUT_SECONDS = 200;
const REPORT = /^REPORT ([^\t]+)\t(.*)$/gm;

export interface Outcome {
  log: string;
  /** What the script passed to `report`, by name. */
  // biome-ignore lint/suspicious/noExplicitAny: it is whatever JSON the script printed.
  reports: Record<string, any>;
  /** Godot's errors and warnings, one a line. */
  complaints: string[];
}

export function outcomeOf(log: string): Outcome {
  const reports = Object.fromEntries([...log.matchAll(REPORT)].map(([, name, json]) => [name, JSON.parse(json)]));
  return { log, reports, complaints: complaintsIn(log) };
}

/** Godot leaks its own token of a threaded load that is fetched as soon as it ends, with or without an addon. */
export const withoutLoadLeak = (complaints: string[]) =>
  complaints.filter((line) => !line.includes("instances leaked"));

export interface Setup {
  /** In the place of the addon's own. */
  library?: string;
  /** Project settings, by path, as Godot writes their values. */
  settings?: Record<string, string | number | boolean>;
  /** Adds files to the scratch project. */
  prepare?(project: string): Promise<void> | void;
  args?: string[];
  /** For the script, after its name. */
  userArgs?: string[];
  timeoutSeconds?: number;
}

function argsOf(script: string, { args = [], userArgs = [] }: Setup): string[] {
  return [...args, "--", script, ...userArgs];
}

export async function inProject<Result>(setup: Setup, work: (project: string) => Promise<Result>): Promise<Result> {
  const project = mkdtempSync(join(tmpdir(), "earshot-test-"));
  try {
    cpSync(fileURLToPath(new URL("project", import.meta.url)), project, { recursive: true });
    prepareProject(project);
    if (setup.library) cpSync(setup.library, join(project, "addons/earshot/bin", HOST_LIBRARY));
    for (const [path, value] of Object.entries(setup.settings ?? {}))
      appendFileSync(join(project, "project.godot"), `[${path.replace("/", "]\n")}=${value}\n`);
    await setup.prepare?.(project);
    return await work(project);
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}

/** Without a window, and in real time. */
export function runScript(
  name: string,
  setup: Setup & Pick<GodotRun, "env" | "onOutput"> = {},
): Promise<Outcome & { status: number | null }> {
  return inProject(setup, async (project) => {
    const args = ["--max-fps", "60", ...argsOf(name, setup)];
    const { timeoutSeconds = TIMEOUT_SECONDS, env, onOutput } = setup;
    const { output, status } = await runGodot({ project, args, window: false, timeoutSeconds, env, onOutput });
    return { ...outcomeOf(output), status };
  });
}

export interface Recording extends Outcome {
  audio: Audio;
  /** The sound of a take that the script marked. */
  take(name: string): Audio;
}

export function recordingOf(audio: Audio, log: string, framesPerSecond = 20): Recording {
  const outcome = outcomeOf(log);
  const take = (name: string) => {
    if (!outcome.reports[name]) throw new Error(`the script marked no take "${name}":\n${log}`);
    const [from, until] = outcome.reports[name].map((frame: number) =>
      Math.round((frame * audio.rateHz) / framesPerSecond),
    );
    return sliceAudio(audio, from, until);
  };
  return { ...outcome, audio, take };
}

export function recordScript(
  name: string,
  setup: Setup & Pick<MovieOptions, "framesPerSecond" | "simulatedSlowness"> = {},
): Promise<Recording> {
  const { framesPerSecond, simulatedSlowness, timeoutSeconds = TIMEOUT_SECONDS } = setup;
  return inProject(setup, async (project) => {
    const args = argsOf(name, setup);
    const { audio, log } = await recordMovie({ project, timeoutSeconds, framesPerSecond, simulatedSlowness, args });
    return recordingOf(audio, log, framesPerSecond);
  });
}
