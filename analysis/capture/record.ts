// Plays runs of a scenario in real Godot as one Movie Maker recording, and cuts that into runs and sounds.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder } from "../../support/folders.ts";
import { prepareProject } from "../../support/godot/run.ts";
import { failureWith } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { UserError } from "../../support/user-error.ts";
import type { GameLevel, Scenario } from "../scenario/scenario.ts";
import { type Audio, frameCount, peakAmplitude, scaleAudio, sliceAudio } from "../signal/audio.ts";
import { RIG_IN_GAME, writePlan, writeRigProject } from "./capture-project.ts";
import { nonFiniteFramesOf, readMasterBus, unrounded } from "./master-bus.ts";
import {
  audioFrameOf,
  CLIPPING_AMPLITUDE,
  DEFAULT_RATE_HZ,
  FRAMES_PER_SECOND,
  type Movie,
  type MovieOptions,
  recordMovie,
} from "./movie.ts";
import { CLICK, CuePlanner, type OutputMode, type Player, type Run, TONE } from "./plan.ts";

export interface CaptureOptions {
  player?: Player;
  mode?: OutputMode;
  rateHz?: number;
  /** After this, Godot counts as hung. By default it grows with the length of the recording. */
  timeoutSeconds?: number;
  simulatedSlowness?: MovieOptions["simulatedSlowness"];
}

export interface RecordedRuns {
  /**
   * Per run and sound: stereo, from that sound's start to the run's end. A click or a tone 1 m away has amplitude 1.
   */
  heard: Audio[][];
  /** Per run: all of it, as it was recorded. */
  whole: Audio[];
  /** Counted on the Master bus, because Movie Maker writes a NaN as silence. `undefined` unless all of it was watched. */
  nonFiniteFrames?: number;
  /** All that Godot printed. */
  log: string;
}

/** Contents to add to the project, by file name. */
type Files = Record<string, string | Uint8Array>;

const BUS_FILE = "earshot_master.raw";
/** Motion is tested at a game's frame rate. */
const MOVING_FRAMES_PER_SECOND = 60;
/** Per channel: 21 minutes at 48 kHz. A round figure that bounds memory, since the recording is read whole. */
const MAX_RECORDING_SAMPLES = 60_000_000;
/** With the next, it sets the default timeout. Both are generous: more only delays the report of a hang. */
const START_UP_SECONDS = 60;
const SLOWEST_SECONDS_PER_SECOND = 10;

function hasTimedVoxelEdits({ pieces }: Scenario): boolean {
  return pieces.some((piece) => piece.kind === "voxels" && piece.edits.some(({ atSeconds }) => atSeconds > 0));
}

function play(
  plan: { player: Player },
  files: Files,
  options: Omit<MovieOptions, "project">,
  level?: GameLevel,
): Promise<Movie & { bus: Float32Array }> {
  const playIn = async (project: string, rigFolder: string) => {
    writePlan(project, { ...plan, busFile: BUS_FILE });
    for (const [name, content] of Object.entries(files)) writeFileSync(join(project, name), content);
    const movie = await recordMovie({ project, ...options, args: [`res://${rigFolder}/capture.tscn`] });
    const bus = readMasterBus(join(project, BUS_FILE));
    return { ...movie, audio: unrounded(movie.audio, bus), bus };
  };
  if (level) return playIn(level.project, RIG_IN_GAME);
  return inScratchFolder("capture", (project) => {
    writeRigProject(project);
    if (plan.player === "earshot") prepareProject(project);
    return playIn(project, "capture");
  });
}

function checkMovie({ audio, log }: Movie, seconds: number, { name, level }: Scenario): void {
  // Earshot plays on after an error, and the rest of the sound could pass a check. A game's own errors are ignored.
  const scriptError = log.search(
    level ? /SCRIPT ERROR.*\n.*earshot_capture|ERROR: Earshot/ : /SCRIPT ERROR|ERROR: Earshot/,
  );
  if (scriptError >= 0) throw new UserError(`a script failed in Godot:\n${log.slice(scriptError, scriptError + 3000)}`);
  if (frameCount(audio) < seconds * audio.rateHz) throw failureWith(`Godot quit before the last shot of ${name}`, log);
}

/** The addon must be built, unless the player is the stock one. */
export async function recordRuns(
  scenario: Scenario,
  runs: Run[],
  options: CaptureOptions & { files?: Files } = {},
): Promise<RecordedRuns> {
  const { player = "earshot", mode = "omni", rateHz = DEFAULT_RATE_HZ, simulatedSlowness } = options;
  const seconds = Math.ceil(runs.reduce((total, run) => total + run.seconds, 0));
  if (seconds * rateHz > MAX_RECORDING_SAMPLES) {
    const limit = `the limit is ${Math.floor(MAX_RECORDING_SAMPLES / rateHz)} s. Choose a --source or a --receiver`;
    throw new UserError(`${scenario.name} needs ${seconds} s of recording; ${limit}.`);
  }
  const framesPerSecond =
    scenario.motion.size > 0 || hasTimedVoxelEdits(scenario) || runs.some(({ calls }) => calls)
      ? MOVING_FRAMES_PER_SECOND
      : FRAMES_PER_SECOND;
  const planner = new CuePlanner(scenario, mode, framesPerSecond);
  const frameRanges = runs.map((run) => {
    planner.prepare(run);
    const start = planner.frame;
    planner.add(run);
    return { start, end: planner.frame };
  });
  progress(`Capturing ${scenario.name} in Godot: ${player === "stock" ? "stock player" : mode}, ${seconds} s`);
  const { cues, frame } = planner;
  const { placement, level } = scenario;
  const unitsPerMetre = level?.unitsPerMetre ?? 1;
  const plan = {
    player,
    placement,
    unitsPerMetre,
    click: CLICK,
    tone: TONE,
    lastFrame: frame + 1,
    cues,
  };
  const timeoutSeconds = options.timeoutSeconds ?? START_UP_SECONDS + SLOWEST_SECONDS_PER_SECOND * seconds;
  const movie = await play(
    plan,
    options.files ?? {},
    { rateHz, framesPerSecond, timeoutSeconds, simulatedSlowness },
    level,
  );
  checkMovie(movie, frame / framesPerSecond, scenario);
  const heard = runs.map(({ sounds }, i) =>
    sounds.map(({ atSeconds, tone, unitSize }) => {
      const { start, end } = frameRanges[i];
      const from = audioFrameOf(start + planner.framesUntil(atSeconds), rateHz, framesPerSecond);
      const audio = sliceAudio(movie.audio, from + (tone ? 0 : CLICK.frame), (end * rateHz) / framesPerSecond);
      return scaleAudio(audio, Math.SQRT2 / ((tone ? TONE : CLICK).amplitude * unitSize));
    }),
  );
  const whole = frameRanges.map(({ start, end }) =>
    sliceAudio(movie.audio, (start * rateHz) / framesPerSecond, (end * rateHz) / framesPerSecond),
  );
  if (whole.some((audio) => peakAmplitude(audio) >= CLIPPING_AMPLITUDE))
    throw new UserError(`the capture of ${scenario.name} clipped.`);
  const isWatched = movie.bus.length / 2 >= (frame * rateHz) / framesPerSecond;
  return { heard, whole, log: movie.log, nonFiniteFrames: isWatched ? nonFiniteFramesOf(movie.bus) : undefined };
}
