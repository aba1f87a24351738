// Schroeder decay curves, and the decay times (EDT, T20, T30) that are fitted to them.
import { energyToDb, fitLine } from "../signal/series.ts";

/**
 * The late reverb is measured from this long after the direct sound, as for C50. Any earlier, a weak reverb would read
 * as the direct sound's own drop; any later leaves less range above the noise.
 */
export const LATE_START_SECONDS = 0.05;

export interface DecayCurve {
  stepSeconds: number;
  /** Falls from 0 dB. Empty where there is no energy. */
  levelsDb: Float64Array;
}

export type DecayRange = readonly [fromDb: number, toDb: number];

/** EDT begins just under 0 dB, to pass over any silence before the first arrival. */
export const DecayRanges = {
  edt: [-0.1, -10.1],
  t20: [-5, -25],
  t30: [-5, -35],
} as const satisfies Record<string, DecayRange>;

/** Schroeder's backward integral. `energyBeyond` is what would have followed the last step. */
export function schroederCurve(energy: ArrayLike<number>, stepSeconds: number, energyBeyond = 0): DecayCurve {
  const remaining = new Float64Array(energy.length);
  let total = energyBeyond;
  for (let i = energy.length - 1; i >= 0; i--) {
    total += energy[i];
    remaining[i] = total;
  }
  return { stepSeconds, levelsDb: total > 0 ? remaining.map((left) => energyToDb(left / total)) : new Float64Array() };
}

/** A line passes through any two points, so they cannot show how well it fits. */
const MIN_FIT_POINTS = 3;

/** The time to fall by 60 dB at the slope of the least-squares line over a range (ISO 3382-1). */
export function decaySeconds({ levelsDb, stepSeconds }: DecayCurve, [fromDb, toDb]: DecayRange): number | null {
  const from = levelsDb.findIndex((level) => level <= fromDb);
  const to = levelsDb.findIndex((level) => level < toDb);
  if (from < 0 || to - from < MIN_FIT_POINTS) return null;
  const { slope } = fitLine(levelsDb, from, to);
  return levelsDb[to - 1] < levelsDb[from] ? (-60 * stepSeconds) / slope : null;
}

/** The late decay: T30 of noise-free energy that begins `LATE_START_SECONDS` after the direct sound. */
export function noiseFreeLateDecaySeconds(lateEnergy: ArrayLike<number>, stepSeconds: number): number | null {
  return decaySeconds(schroederCurve(lateEnergy, stepSeconds), DecayRanges.t30);
}
