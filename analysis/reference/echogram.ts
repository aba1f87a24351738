// The figures of one band's echogram.

import {
  DecayRanges,
  decaySeconds,
  LATE_START_SECONDS,
  noiseFreeLateDecaySeconds,
  schroederCurve,
} from "../metrics/decay.ts";
import type { RoomFigure } from "../metrics/room-figures.ts";
import type { Point } from "../scenario/scenario.ts";
import { energyToDb, finiteOrNull, indexOfMax, sum } from "../signal/series.ts";

/** Chosen by hand. Shorter bins place an arrival more exactly, but take more memory and are noisier. */
export const BIN_SECONDS = 0.001;

/** One path of the direct sound. */
export interface Arrival {
  seconds: number;
  /** Per band, on the scale where the direct sound in free field, without air, is 1/d². */
  energy: number[];
  /** Per band. Its square is the energy of this path alone, before it interferes with the others. */
  amplitude: number[];
  /** The unit vector from the receiver towards where it comes from. */
  direction: Point;
}

interface BandArrival {
  seconds: number;
  energy: number;
}

/** A pair's direct sound, in one band. */
export interface BandDirectSound {
  /** Along the straight line, blocked or not. */
  seconds: number;
  isClear: boolean;
  arrivals: BandArrival[];
}

/** ISO 3382-1: a response starts where it first comes within 20 dB of its peak. */
const ONSET_SHARE = 0.01;

/** The reflected energy from `LATE_START_SECONDS` after the direct sound on. */
export function lateEchogram(reflected: Float64Array, directSeconds: number): Float64Array {
  return reflected.subarray(Math.round((directSeconds + LATE_START_SECONDS) / BIN_SECONDS));
}

export function echogramDecaySeconds(reflected: Float64Array, directSeconds: number): number | null {
  return noiseFreeLateDecaySeconds(lateEchogram(reflected, directSeconds), BIN_SECONDS);
}

export function inBand(arrivals: Arrival[], band: number): BandArrival[] {
  return arrivals.map(({ seconds, energy }) => ({ seconds, energy: energy[band] }));
}

export function joined(reflected: Float64Array, arrivals: BandArrival[]): Float64Array {
  const binOf = ({ seconds }: BandArrival) => Math.floor(seconds / BIN_SECONDS);
  const bins = new Float64Array(Math.max(reflected.length, ...arrivals.map((arrival) => binOf(arrival) + 1)));
  bins.set(reflected);
  for (const arrival of arrivals) bins[binOf(arrival)] += arrival.energy;
  return bins;
}

/** One band's reflected energy with the direct sound's arrivals added. */
export function withArrivals(reflected: Float64Array, arrivals: Arrival[], band: number): Float64Array {
  return joined(reflected, inBand(arrivals, band));
}

/** After ISO 3382-1. */
export function roomFigures(reflected: Float64Array, arrivals: BandArrival[]): Record<RoomFigure, number | null> {
  const whole = joined(reflected, arrivals);
  const peak = whole[indexOfMax(whole)];
  const bins = whole.subarray(whole.findIndex((energy) => energy >= ONSET_SHARE * peak));
  const curve = schroederCurve(bins, BIN_SECONDS);
  const clarityDb = (seconds: number) => {
    const cut = Math.round(seconds / BIN_SECONDS);
    return finiteOrNull(energyToDb(sum(bins, 0, cut) / sum(bins, cut)));
  };
  return {
    EDT_s: decaySeconds(curve, DecayRanges.edt),
    T20_s: decaySeconds(curve, DecayRanges.t20),
    T30_s: decaySeconds(curve, DecayRanges.t30),
    C50_dB: clarityDb(0.05),
    C80_dB: clarityDb(0.08),
  };
}
