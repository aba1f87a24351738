// Where a decay meets the noise: the iteration of Lundeby, Vigran, Bietz and Vorländer (1995). The method leaves its
// windows and ranges open. Longer ones give a steadier fit, and shorter ones follow a curved decay better.
import { dbToEnergy, energyToDb, fitLine, indexOfMax, type Line, rebin, sum } from "../signal/series.ts";

export interface Truncation {
  /** From this frame on there is only noise. */
  endFrame: number;
  /** What the decay would have carried from there on. */
  energyBeyond: number;
  noisePerFrame: number;
}

const FIRST_WINDOW_SECONDS = 0.03;
const WINDOWS_PER_10_DB = 5;
/** The line is fitted over this range, which ends this far above the noise. */
const FIT_RANGE_DB = 20;
const FIT_MARGIN_DB = 10;
const MAX_ITERATIONS = 10;

function envelopeDb(energy: Float64Array, windowFrames: number): Float64Array {
  const whole = energy.subarray(0, energy.length - (energy.length % windowFrames));
  return rebin(whole, windowFrames).map((total) => energyToDb(total / windowFrames + Number.MIN_VALUE));
}

/** The line, in dB per frame, through the envelope from its peak or `topDb` down to `bottomDb`. */
function fitEnvelope(energy: Float64Array, windowFrames: number, topDb: number, bottomDb: number): Line | undefined {
  const levels = envelopeDb(energy, windowFrames);
  const peak = indexOfMax(levels);
  // The last window above a level, not the first below it: there may be silence between reflections.
  const from = Math.max(peak, levels.findLastIndex((level) => level > topDb) + 1);
  const to = levels.findLastIndex((level) => level > bottomDb) + 1;
  if (to - from < 2) return undefined;
  const floored = levels.map((level) => Math.max(level, bottomDb - FIT_MARGIN_DB));
  const { slope, intercept } = fitLine(floored, from, to);
  return slope < 0 ? { slope: slope / windowFrames, intercept: intercept - slope / 2 } : undefined;
}

/** `undefined` where nothing stands clear of the noise. */
export function findTruncation(energy: Float64Array, rateHz: number): Truncation | undefined {
  const lastTenth = Math.floor(0.9 * energy.length);
  const noiseFrom = (frame: number) => sum(energy, frame) / (energy.length - frame) + Number.MIN_VALUE;
  const firstWindow = Math.max(1, Math.round(Math.min(FIRST_WINDOW_SECONDS * rateHz, energy.length / 20)));
  let noise = noiseFrom(lastTenth);
  const crossingOf = ({ slope, intercept }: Line) => (energyToDb(noise) - intercept) / slope;
  let line = fitEnvelope(energy, firstWindow, Number.POSITIVE_INFINITY, energyToDb(noise) + FIT_MARGIN_DB);
  if (!line) {
    const last = envelopeDb(energy, firstWindow).findLastIndex((level) => level > energyToDb(noise) + FIT_MARGIN_DB);
    return last < 0 ? undefined : { endFrame: (last + 2) * firstWindow, energyBeyond: 0, noisePerFrame: noise };
  }
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const crossing = crossingOf(line);
    const framesPer10Db: number = -10 / line.slope;
    const windowFrames = Math.max(1, Math.round(framesPer10Db / WINDOWS_PER_10_DB));
    noise = noiseFrom(Math.max(0, Math.min(lastTenth, Math.round(crossing + framesPer10Db))));
    const bottomDb = energyToDb(noise) + FIT_MARGIN_DB;
    // Only up to the crossing: a later knock in the noise is no part of the decay.
    const decay = energy.subarray(0, Math.max(0, Math.round(crossing + framesPer10Db)));
    line = fitEnvelope(decay, windowFrames, bottomDb + FIT_RANGE_DB, bottomDb) ?? line;
    if (Math.abs(crossingOf(line) - crossing) < windowFrames) break;
  }
  const endFrame = Math.max(1, Math.min(energy.length, Math.round(crossingOf(line))));
  const energyBeyond = dbToEnergy(line.intercept + line.slope * endFrame) / (1 - dbToEnergy(line.slope));
  return { endFrame, energyBeyond, noisePerFrame: noise };
}

/**
 * In a narrow band the last fit may by chance be almost flat, and extrapolate more energy past the end than the noise
 * could hide. The mean slope of the whole decay is then used instead.
 */
export function withPlausibleTail(truncation: Truncation, energy: Float64Array): Truncation {
  const { endFrame, energyBeyond, noisePerFrame } = truncation;
  const noiseEnergy = noisePerFrame * endFrame;
  if (energyBeyond <= noiseEnergy) return truncation;
  return { ...truncation, energyBeyond: noiseEnergy / Math.max(1, Math.log(sum(energy, 0, endFrame) / noiseEnergy)) };
}
