// What the tests in real Godot use: a way to run a script, and measures of what it played.
import { expect } from "vitest";
import { pitchTrackHz } from "../../analysis/metrics/tone.ts";
import { type Audio, frameCount, frameEnergy, sliceAudio } from "../../analysis/signal/audio.ts";
import { energyToDb, sum } from "../../analysis/signal/series.ts";

export * from "./scripts.ts";

export const SILENCE_DB = -100;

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

/** Per frame, and no lower than what Godot's 21 bits can tell from silence. */
export function powerDb(audio: Audio): number {
  return Math.max(levelDb(audio) - energyToDb(frameCount(audio)), SILENCE_DB);
}

export function pitchHz(audio: Audio): number {
  const seconds = frameCount(audio) / audio.rateHz;
  return pitchTrackHz(audio, 0.25 * seconds, 0.76 * seconds, 0.5 * seconds)[0];
}

export function expectNearZero(label: string, value: number, bound: number): void {
  console.info(`${label}: ${value.toFixed(2)} (bound ${bound})`);
  expect(Math.abs(value), label).toBeLessThan(bound);
}
