// Helpers for values in the three frequency bands, and for decibels.
import { BAND_CENTRES_HZ, type BandValues } from "../../shared/materials.ts";

/** The index of the mid band. */
export const MID = 1;
/** The natural logarithm of 60 dB as a ratio of energies. That of amplitudes is half of it. */
export const NEPERS_IN_60_DB = 6 * Math.LN10;

export function perBand(value: (band: number) => number): BandValues {
  return [value(0), value(1), value(2)];
}

export function readBands(values: Float64Array, at: number): BandValues {
  return [values[at], values[at + 1], values[at + 2]];
}

export function amplitudeOfDb(decibels: number): number {
  return 10 ** (decibels / 20);
}

/** `share` of the way from one to the other. */
export function mixBands(from: BandValues, to: BandValues, share: number): BandValues {
  return perBand((band) => from[band] + share * (to[band] - from[band]));
}

/** How far two copies of a band's noise are in phase, that many seconds apart: 1, then falling with no ripple. */
export function coherence(seconds: number, band: number): number {
  return Math.exp(-((2 * Math.PI * BAND_CENTRES_HZ[band] * seconds) ** 2) / 2);
}
