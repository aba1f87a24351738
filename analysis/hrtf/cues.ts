// Reduces a pair of HRIRs to binaural cues: each ear's magnitude spectrum, and the interaural time difference.

import { HRTF_LEAD_SECONDS } from "../../ts/shared/constants.ts";
import { indexOfMax } from "../signal/series.ts";
import type { Direction } from "./directions.ts";
import type { HrirPair } from "./sofa.ts";
import { FFT_SIZE, minimumPhase, polarOf } from "./spectra.ts";

export interface BinauralCues {
  direction: Direction;
  /** Left, right. */
  magnitudes: number[][];
  /** The interaural time difference: how far the right ear lags the left, once both are of minimum phase. */
  lagSeconds: number;
}

/** The band in which the time difference is fitted: roughly where hearing takes direction from phase. */
const TIMING_HZ = [200, 1600];
/** Each ear takes half of a lag. This keeps the near one just within the lead that the renderer allows. */
const LONGEST_LAG_SECONDS = 2 * (HRTF_LEAD_SECONDS - 1e-5);
/** Of the search for the time difference: a tenth of a sample at 48 kHz. Finer only takes longer. */
const LAG_STEP_SECONDS = 2e-6;
/** Chosen by hand, to keep a response's rise. More takes in noise from before it. */
const KEPT_BEFORE_ONSET_SECONDS = 0.0015;
/** Of the peak amplitude: 20 dB down, as in ISO 3382-1. */
const ONSET_SHARE = 0.1;
/** Twice the top of hearing. */
const LOWEST_HALVED_RATE_HZ = 40000;

/** A high rate is halved until just the audible bins are left. */
export function workingRateHz(rateHz: number): number {
  return rateHz >= 2 * LOWEST_HALVED_RATE_HZ ? workingRateHz(rateHz / 2) : rateHz;
}

function onsetFrame(samples: Float64Array): number {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  return samples.findIndex((sample) => Math.abs(sample) >= ONSET_SHARE * peak);
}

/** Cuts a response short and fades it out, because what follows is the room in which it was measured. */
function excerpt(samples: Float64Array, first: number, frames: number): Float64Array {
  const kept = samples.subarray(first, first + frames);
  if (first + frames >= samples.length) return kept;
  return kept.map((sample, i) => sample * Math.sin((Math.PI / 2) * Math.min((4 * (frames - i)) / frames, 1)) ** 2);
}

function matchingLagSeconds(radiansAt: (bin: number) => number, binHz: number): number {
  const [first, last] = TIMING_HZ.map((hz) => Math.round(hz / binHz));
  const radians = Array.from({ length: last - first + 1 }, (_, i) => radiansAt(first + i));
  const steps = Math.round(LONGEST_LAG_SECONDS / LAG_STEP_SECONDS);
  const lags = Array.from({ length: 2 * steps + 1 }, (_, i) => (i - steps) * LAG_STEP_SECONDS);
  const match = (seconds: number) =>
    radians.reduce((sum, phase, i) => sum + Math.cos(phase + 2 * Math.PI * (first + i) * binHz * seconds), 0);
  return lags[indexOfMax(lags.map(match))];
}

/** The delay that both ears share is dropped: it comes only from the distance and the recorder's latency. */
export function cuesOf({ direction, ears }: HrirPair, rateHz: number): BinauralCues {
  const size = (FFT_SIZE * rateHz) / workingRateHz(rateHz);
  const [left, right] = ears.map(({ samples, delayFrames }) => {
    const first = Math.max(0, onsetFrame(samples) - Math.round(KEPT_BEFORE_ONSET_SECONDS * rateHz));
    const { magnitudes, radians } = polarOf(excerpt(samples, first, size / 2), size);
    const least = minimumPhase(magnitudes).radians;
    const excessAt = (bin: number) => radians[bin] - least[bin] - (2 * Math.PI * bin * (first + delayFrames)) / size;
    return { magnitudes, excessAt };
  });
  const lagSeconds = matchingLagSeconds((bin) => right.excessAt(bin) - left.excessAt(bin), rateHz / size);
  return { direction, magnitudes: [left.magnitudes, right.magnitudes], lagSeconds };
}
