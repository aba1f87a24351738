// Runs the scripts of tests/godot/project in real Godot.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { recordMovie } from "../../analysis/capture/movie.ts";
import { type Audio, frameEnergy, sliceAudio } from "../../analysis/signal/audio.ts";
import { energyToDb, sum } from "../../analysis/signal/series.ts";
import { LIBRARY_NAME } from "../../tools/build/addon.ts";
import { prepareProject, runGodot } from "../../tools/godot-run.ts";

const TIMEOUT_SECONDS = 200;
const REPORT = /^REPORT (\S+) (.*)$/gm;

export interface Outcome {
  log: string;
  /** What the script passed to `report`, by name. */
  // biome-ignore lint/suspicious/noExplicitAny: it is whatever JSON the script printed.
  reports: Record<string, any>;
  /** Godot's errors and warnings, one a line. */
  complaints: string[];
}

function outcomeOf(log: string): Outcome {
  const reports = Object.fromEntries([...log.matchAll(REPORT)].map(([, name, json]) => [name, JSON.parse(json)]));
  // The software renderer has no V-Sync to set.
  const complaints = log
    .split("\n")
    .filter((line) => /^(SCRIPT )?(ERROR|WARNING)|leaked/.test(line) && !/V-Sync|as `root`/.test(line));
  return { log, reports, complaints };
}

async function inProject<Result>(work: (project: string) => Promise<Result>, library?: string): Promise<Result> {
  const project = mkdtempSync(join(tmpdir(), "earshot-test-"));
  try {
    cpSync(join(fileURLToPath(new URL(".", import.meta.url)), "project"), project, { recursive: true });
    prepareProject(project);
    if (library) cpSync(library, join(project, "addons/earshot/bin", LIBRARY_NAME));
    return await work(project);
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}

/** Without a window, and in real time. */
export function runScript(
  name: string,
  options: { library?: string; args?: string[] } = {},
): Promise<Outcome & { status: number | null }> {
  return inProject(async (project) => {
    const args = ["--max-fps", "60", ...(options.args ?? []), "--", name];
    const { output, status } = await runGodot({ project, args, window: false, timeoutSeconds: TIMEOUT_SECONDS });
    return { ...outcomeOf(output), status };
  }, options.library);
}

export interface Recording extends Outcome {
  audio: Audio;
  /** The sound of a take that the script marked. */
  take(name: string): Audio;
}

export function recordScript(name: string, framesPerSecond = 20): Promise<Recording> {
  return inProject(async (project) => {
    const { audio, log } = await recordMovie({
      project,
      timeoutSeconds: TIMEOUT_SECONDS,
      framesPerSecond,
      args: ["--", name],
    });
    const outcome = outcomeOf(log);
    const take = (takeName: string) => {
      if (!outcome.reports[takeName]) throw new Error(`the script marked no take "${takeName}":\n${log}`);
      const [from, until] = outcome.reports[takeName].map((frame: number) =>
        Math.round((frame * audio.rateHz) / framesPerSecond),
      );
      return sliceAudio(audio, from, until);
    };
    return { ...outcome, audio, take };
  });
}

export function between(audio: Audio, fromSeconds: number, untilSeconds?: number): Audio {
  return sliceAudio(
    audio,
    Math.round(fromSeconds * audio.rateHz),
    untilSeconds && Math.round(untilSeconds * audio.rateHz),
  );
}

/** The energy of all channels. */
export function levelDb(audio: Audio): number {
  return energyToDb(sum(frameEnergy(audio.channels)));
}

/** The first frame within 20 dB of the peak. */
export function onsetOf(audio: Audio): number {
  const energy = frameEnergy(audio.channels);
  const peak = energy.reduce((most, value) => Math.max(most, value), 0);
  return energy.findIndex((value) => value > peak / 100);
}
