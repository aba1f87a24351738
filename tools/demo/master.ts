// Band-limits, trims and levels a sound before it is written.
import { type Audio, frameEnergy, peakAmplitude, scaleAudio } from "../../analysis/signal/audio.ts";
import { dbToEnergy } from "../../analysis/signal/series.ts";
import type { DemoSound } from "./catalogue.ts";
import { filtered, filteredLoop, highPass, lowPass } from "./synth/filters.ts";
import { layered, RATE_HZ, shape, silence, sustainEnvelope, TOP_HZ } from "./synth/samples.ts";

/** Leaves room for the overshoot of resampling. */
export const PEAK_CEILING = 0.8;
const WINDOW_SECONDS = 0.4;
/** A one-shot ends, and gives up its voice, when it is this far below its peak for good. */
const TAIL_AMPLITUDE = 0.0005;

/** The mean square of the loudest 400 ms. */
export function loudestEnergy({ channels, rateHz }: Audio): number {
  const energy = frameEnergy(channels);
  const window = Math.round(WINDOW_SECONDS * rateHz);
  let [running, most] = [0, 0];
  for (let i = 0; i < energy.length; i++) {
    running += energy[i] - (i < window ? 0 : energy[i - window]);
    most = Math.max(most, running);
  }
  return most / window / channels.length;
}

export function levelled(audio: Audio, levelDb: number): Audio {
  const gain = Math.sqrt(dbToEnergy(levelDb) / loudestEnergy(audio));
  return scaleAudio(audio, Math.min(gain, PEAK_CEILING / peakAmplitude(audio)));
}

/** With nothing below or above hearing, and for a one-shot, silence at both ends. */
export function synthesised({ synthesise, loops }: DemoSound): Audio {
  const band = [highPass(22), lowPass(TOP_HZ), lowPass(TOP_HZ)];
  if (loops) return { rateHz: RATE_HZ, channels: [filteredLoop(synthesise(), ...band)] };
  const samples = filtered(layered([synthesise(), 1], [silence(0.3), 0]), ...band);
  const floor = TAIL_AMPLITUDE * peakAmplitude({ rateHz: RATE_HZ, channels: [samples] });
  const last = samples.findLastIndex((sample) => Math.abs(sample) > floor);
  return {
    rateHz: RATE_HZ,
    channels: [shape(samples.slice(0, last + 1), sustainEnvelope(0.0001, 0.01, last / RATE_HZ))],
  };
}
