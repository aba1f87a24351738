// Records a Godot project's sound with Movie Maker.
import { appendFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type GodotRun, runGodot } from "../../tools/godot-run.ts";
import { UserError } from "../../tools/user-error.ts";
import type { Audio } from "../signal/audio.ts";
import { readWav } from "../signal/wav.ts";

export const RATES_HZ = [44100, 48000, 96000] as const;
export const DEFAULT_RATE_HZ = 48000;
/** While nothing moves, there need be no more frames than the simulation has ticks. */
export const FRAMES_PER_SECOND = 20;
/** Godot mixes this many audio frames at a time. */
const BLOCK_FRAMES = 512;

export interface MovieOptions {
  /** A scratch copy: its override.cfg is added to. Its main scene must quit by itself. */
  project: string;
  timeoutSeconds: number;
  rateHz?: number;
  framesPerSecond?: number;
  /** Further arguments for Godot, such as a scene to run. */
  args?: string[];
  game?: GodotRun["game"];
}

export interface Movie {
  audio: Audio;
  /** All that Godot printed. */
  log: string;
}

/** The audio frame at which a sound begins that starts during a movie frame: the next block's first. */
export function audioFrameOf(movieFrame: number, rateHz: number, framesPerSecond = FRAMES_PER_SECOND): number {
  return Math.ceil((movieFrame * rateHz) / framesPerSecond / BLOCK_FRAMES) * BLOCK_FRAMES;
}

function overrides(rateHz: number): string {
  return `[audio]
driver/mix_rate=${rateHz}
[display]
window/size/viewport_width=16
window/size/viewport_height=16
[editor]
movie_writer/mix_rate=${rateHz}
movie_writer/audio_bit_depth=32
movie_writer/disable_vsync=true
[rendering]
renderer/rendering_method="mobile"
`;
}

export async function recordMovie(options: MovieOptions): Promise<Movie> {
  const { project, timeoutSeconds, rateHz = DEFAULT_RATE_HZ, framesPerSecond = FRAMES_PER_SECOND } = options;
  appendFileSync(join(project, "override.cfg"), `\n${overrides(rateHz)}`);
  const folder = mkdtempSync(join(tmpdir(), "earshot-movie-"));
  try {
    // Only the sound is wanted. Movie Maker still needs a real renderer, from which it reads a blank picture.
    const args = ["--write-movie", join(folder, "movie.png"), "--disable-render-loop"];
    args.push("--fixed-fps", `${framesPerSecond}`);
    const run = { project, args: [...args, ...(options.args ?? [])], window: true, timeoutSeconds, game: options.game };
    const { status, output } = await runGodot(run);
    const wav = join(folder, "movie.wav");
    if (status !== 0 || !existsSync(wav)) {
      const cause = status === 0 ? "recorded no sound" : `ended with exit status ${status}`;
      throw new UserError(`Godot ${cause}. Its last output:\n${output.slice(-6000)}`);
    }
    return { audio: readWav(wav), log: output };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
