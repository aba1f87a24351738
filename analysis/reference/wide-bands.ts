// Sums a trace in octaves up as the engine's three bands.
import { ENGINE_BANDS, filterGain } from "../metrics/bands.ts";
import { LATE_START_SECONDS } from "../metrics/decay.ts";
import type { Point } from "../scenario/scenario.ts";
import { addRows, dbToEnergy, mean, sum } from "../signal/series.ts";
import type { Replicates } from "./convergence.ts";
import { BIN_SECONDS, echogramDecaySeconds } from "./echogram.ts";
import type { Parts, TracedSpectrum } from "./spectrum.ts";

/** The middle of the range that T30 is fitted over. The octaves that still sound there set the decay. */
const MIDDLE_OF_FIT_SHARE = dbToEnergy(-20);
/** An octave with less of a band than this adds nothing to its uncertainty, even where it has no figure of its own. */
const NEGLIGIBLE_SHARE = 1e-3;

/** What the rays give of an echogram. Each is per band. */
export interface TracedBands {
  reflected: Float64Array[];
  replicates: Replicates[];
  lateDirections: Point[];
}

function sharesFrom(parts: Parts, bin: number): number[] {
  const energies = parts.map((bins) => sum(bins, bin));
  return energies.map((energy) => energy / sum(energies) || 0);
}

function middleOfFit(bins: Float64Array, lateBin: number): number {
  let left = (1 - MIDDLE_OF_FIT_SHARE) * sum(bins, lateBin);
  let bin = lateBin;
  for (; bin < bins.length && left > bins[bin]; bin++) left -= bins[bin];
  return bin;
}

/** To first order, the octaves' errors add by their shares. */
function weighted(rows: ArrayLike<number>[], shares: number[]): number[] {
  const counted = rows.flatMap((row, octave) =>
    shares[octave] > NEGLIGIBLE_SHARE ? Float64Array.from(row, (value) => value * shares[octave]) : [],
  );
  return Array.from(addRows(counted));
}

export function inWideBands(octaves: TracedBands & { directSeconds: number }, spectrum: TracedSpectrum): TracedBands {
  const lateBin = Math.round((octaves.directSeconds + LATE_START_SECONDS) / BIN_SECONDS);
  const levels = octaves.replicates.map(({ reflectedDb = [] }) => reflectedDb);
  const decays = octaves.replicates.map(({ lateDecaySeconds = [] }) =>
    lateDecaySeconds.map((seconds) => seconds / mean(lateDecaySeconds)),
  );
  const bands = ENGINE_BANDS.map((band) => {
    const parts = spectrum.parts((hz) => filterGain(band, hz));
    const bins = addRows(parts);
    const seconds = echogramDecaySeconds(bins, octaves.directSeconds) ?? Number.NaN;
    const replicates: Replicates = {
      reflectedDb: weighted(levels, sharesFrom(parts, 0)),
      lateDecaySeconds: weighted(decays, sharesFrom(parts, middleOfFit(bins, lateBin))).map((ratio) => ratio * seconds),
    };
    const [x = 0, y = 0, z = 0] = weighted(octaves.lateDirections, sharesFrom(parts, lateBin));
    return { bins, replicates, direction: [x, y, z] as Point };
  });
  return {
    reflected: bands.map(({ bins }) => bins),
    replicates: bands.map(({ replicates }) => replicates),
    lateDirections: bands.map(({ direction }) => direction),
  };
}
