// The Master bus in floats, as project/capture/master_watch.gd writes it.
import { existsSync, readFileSync } from "node:fs";
import type { Audio } from "../signal/audio.ts";

/** Movie Maker keeps 21 bits with the sign. */
const MOVIE_STEP = 2 ** -20;

/** Left and right in turn. It is cut short where a game's scene bypasses the bus's effects. */
export function readMasterBus(file: string): Float32Array {
  return new Float32Array(existsSync(file) ? new Uint8Array(readFileSync(file)).buffer : new ArrayBuffer(0));
}

export function nonFiniteFramesOf(bus: Float32Array): number {
  let count = 0;
  for (let at = 0; at < bus.length; at += 2) if (!Number.isFinite(bus[at] + bus[at + 1])) count++;
  return count;
}

/** The movie's sound without its rounding, which would hide the late reverb outdoors. Where the two differ by more, the movie stands. */
export function unrounded(movie: Audio, bus: Float32Array): Audio {
  const channels = movie.channels.map((samples, channel) =>
    samples.map((sample, frame) => {
      const exact = bus[2 * frame + channel];
      return Math.abs(exact - sample) <= 2 * MOVIE_STEP ? exact : sample;
    }),
  );
  return { ...movie, channels };
}
