// A scenario's impulse responses, from real Godot. All its pairs share one run.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { prepareProject } from "../../tools/godot-run.ts";
import { root } from "../../tools/paths.ts";
import { progress } from "../../tools/process.ts";
import { UserError } from "../../tools/user-error.ts";
import { ringSeconds } from "../reference/ring-time.ts";
import { type Pair, pairsOf, type Scenario } from "../scenario/scenario.ts";
import { type Audio, frameCount, peakAmplitude, scaleAudio, sliceAudio } from "../signal/audio.ts";
import { audioFrameOf, DEFAULT_RATE_HZ, FRAMES_PER_SECOND, type Movie, recordMovie } from "./movie.ts";
import { CLICK, type OutputMode, type Plan, type PlannedShot, type Player, planCapture } from "./plan.ts";

export interface CaptureOptions {
  player?: Player;
  mode?: OutputMode;
  rateHz?: number;
  /** After this, Godot counts as hung. By default it grows with the length of the recording. */
  timeoutSeconds?: number;
}

/** Both are stereo, start as the click is played, and are scaled so that a source 1 m away has amplitude 1. */
export interface CapturedPair extends Pair {
  response: Audio;
  /** The same shot with no level: the direct sound alone. */
  freeField: Audio;
}

/** The stock player has no echoes to wait for; this much shows it. */
const STOCK_RING_SECONDS = 0.25;
const MAX_RECORDING_SAMPLES = 60_000_000;
const START_UP_SECONDS = 60;
const SLOWEST_SECONDS_PER_SECOND = 10;
const CLIPPING_AMPLITUDE = 0.999;

async function play(plan: Plan, rateHz: number, timeoutSeconds: number): Promise<Movie> {
  const project = mkdtempSync(join(tmpdir(), "earshot-range-"));
  try {
    const filter = (path: string) => ![".godot", "addons"].includes(basename(path));
    cpSync(join(root, "project"), project, { recursive: true, filter });
    if (plan.player === "earshot") prepareProject(project);
    writeFileSync(join(project, "plan.json"), JSON.stringify(plan));
    return await recordMovie({ project, rateHz, timeoutSeconds });
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}

function checkMovie({ audio, log }: Movie, plan: Plan, name: string): void {
  const scriptError = log.indexOf("SCRIPT ERROR");
  if (scriptError >= 0) throw new UserError(`a script failed in Godot:\n${log.slice(scriptError, scriptError + 3000)}`);
  if (frameCount(audio) < (plan.lastFrame * audio.rateHz) / FRAMES_PER_SECOND) {
    throw new UserError(`Godot quit before the last shot of ${name}. Its last output:\n${log.slice(-3000)}`);
  }
  if (peakAmplitude(audio) >= CLIPPING_AMPLITUDE) throw new UserError(`the capture of ${name} clipped.`);
}

/** The addon must be built, unless the player is the stock one. In the order of `pairsOf`. */
export async function captureScenario(scenario: Scenario, options: CaptureOptions = {}): Promise<CapturedPair[]> {
  const { player = "earshot", mode = "omni", rateHz = DEFAULT_RATE_HZ } = options;
  const plan = planCapture(scenario, player, mode, player === "stock" ? STOCK_RING_SECONDS : ringSeconds(scenario));
  const seconds = Math.ceil(plan.lastFrame / FRAMES_PER_SECOND);
  if (seconds * rateHz > MAX_RECORDING_SAMPLES) {
    const limit = `the limit is ${Math.floor(MAX_RECORDING_SAMPLES / rateHz)} s. Choose a --source or a --receiver`;
    throw new UserError(`${scenario.name} needs ${seconds} s of recording; ${limit}.`);
  }
  progress(`Capturing ${scenario.name} in Godot: ${player === "stock" ? "stock player" : mode}, ${seconds} s`);
  const timeoutSeconds = options.timeoutSeconds ?? START_UP_SECONDS + SLOWEST_SECONDS_PER_SECOND * seconds;
  const movie = await play(plan, rateHz, timeoutSeconds);
  checkMovie(movie, plan, scenario.name);
  const cut = ({ frame, endFrame, unitSize }: PlannedShot) => {
    const [from, to] = [audioFrameOf(frame, rateHz) + CLICK.frame, (endFrame * rateHz) / FRAMES_PER_SECOND];
    return scaleAudio(sliceAudio(movie.audio, from, to), Math.SQRT2 / (CLICK.amplitude * unitSize));
  };
  const pairs = pairsOf(scenario);
  return pairs.map((pair, i) => ({
    ...pair,
    freeField: cut(plan.shots[i]),
    response: cut(plan.shots[pairs.length + i]),
  }));
}
