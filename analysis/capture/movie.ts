// Records a Godot project's sound with Movie Maker.

import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder } from "../../support/folders.ts";
import { type GodotRun, runGodot } from "../../support/godot/run.ts";
import { failureWith } from "../../support/process.ts";
import { BLOCK_FRAMES } from "../../ts/shared/constants.ts";
import type { Audio } from "../signal/audio.ts";
import { readWav } from "../signal/wav.ts";

export const RATES_HZ = [44100, 48000, 96000] as const;
export const DEFAULT_RATE_HZ = 48000;
/** The simulation's tick rate. While nothing moves, more frames would only slow a capture down. */
export const FRAMES_PER_SECOND = 20;
/** Godot clamps its output to full scale. */
export const CLIPPING_AMPLITUDE = 0.999;

export interface MovieOptions {
  /** A scratch copy: its override.cfg is added to. Its main scene must quit by itself. */
  project: string;
  timeoutSeconds: number;
  rateHz?: number;
  framesPerSecond?: number;
  /** Further arguments for Godot, such as a scene to run. */
  args?: string[];
  /** Plays Earshot's real-time path under a simulated clock, as on a machine this many times slower than the usual. */
  simulatedSlowness?: number;
  game?: GodotRun["game"];
  onOutput?: GodotRun["onOutput"];
  /** What a game recorded before it quit with a failing status is returned, and not refused. */
  keepsFailure?: boolean;
  /** Draws the frames too, and leaves them in `folder` as movie00000000.png and so on. */
  picture?: { width: number; height: number; folder: string };
}

export interface Movie {
  audio: Audio;
  /** All that Godot printed. */
  log: string;
  status: number | null;
}

/** Where a sound that starts during a movie frame begins in the audio: at the first frame of the next block. */
export function audioFrameOf(movieFrame: number, rateHz: number, framesPerSecond = FRAMES_PER_SECOND): number {
  return Math.ceil((movieFrame * rateHz) / framesPerSecond / BLOCK_FRAMES) * BLOCK_FRAMES;
}

function overrides(rateHz: number, picture: MovieOptions["picture"]): string {
  const size = picture
    ? `window/size/window_width_override=${picture.width}\nwindow/size/window_height_override=${picture.height}`
    : "window/size/viewport_width=16\nwindow/size/viewport_height=16";
  return `[audio]
driver/mix_rate=${rateHz}
[display]
${size}
[editor]
movie_writer/mix_rate=${rateHz}
movie_writer/audio_bit_depth=32
movie_writer/disable_vsync=true
[rendering]
renderer/rendering_method="mobile"
`;
}

async function recordInto(folder: string, options: MovieOptions): Promise<Movie> {
  const { project, timeoutSeconds, rateHz = DEFAULT_RATE_HZ, framesPerSecond = FRAMES_PER_SECOND } = options;
  const { picture, game, onOutput } = options;
  appendFileSync(join(project, "override.cfg"), `\n${overrides(rateHz, picture)}`);
  // Where only the sound is wanted, Movie Maker still needs a real renderer, from which it reads a blank picture.
  const args = ["--write-movie", join(folder, "movie.png"), ...(picture ? [] : ["--disable-render-loop"])];
  args.push("--fixed-fps", `${framesPerSecond}`, ...(options.args ?? []));
  const env = { EARSHOT_SIMULATED_CLOCK: `${options.simulatedSlowness ?? 0}` };
  const { status, output } = await runGodot({ project, args, window: true, timeoutSeconds, env, game, onOutput });
  const wav = join(folder, "movie.wav");
  if ((status !== 0 && !options.keepsFailure) || !existsSync(wav))
    throw failureWith(`Godot ${status === 0 ? "recorded no sound" : `ended with exit status ${status}`}`, output);
  return { audio: readWav(wav), log: output, status };
}

export function recordMovie(options: MovieOptions): Promise<Movie> {
  if (options.picture) return recordInto(options.picture.folder, options);
  return inScratchFolder("movie", (folder) => recordInto(folder, options));
}
