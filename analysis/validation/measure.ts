// The same figures from a capture and from an echogram, in the engine's three bands.

import type { CapturedPair } from "../capture/capture.ts";
import { bandEnergies, ENGINE_BANDS, impulseShare } from "../metrics/bands.ts";
import { lateDecaySeconds, lateEnergies } from "../metrics/late-decay.ts";
import { BIN_SECONDS, echogramDecaySeconds, lateEchogram, withArrivals } from "../reference/echogram.ts";
import { type Echogram, intervalOf } from "../reference/reference.ts";
import { frameEnergy, subtractAudio } from "../signal/audio.ts";
import { energyToDb, finiteOrNull, indexOfMax, rebin, sum } from "../signal/series.ts";

/** One pair in one band. A figure is `null` where there is nothing to measure. */
export interface BandMeasurement {
  lateDecaySeconds: number | null;
  /** All but the direct sound, or all of a hidden source's, against the direct sound in free field. */
  reflectedDb: number | null;
  /** The direct sound in free field, against that of a source 1 m away. */
  directDb: number | null;
  /** Reflected energy in bins of `BIN_SECONDS` from the direct sound on, as a share of the direct sound's. */
  echogram: Float64Array;
  /** The part that the late decay is fitted to, in the same bins, on any scale. */
  late: Float64Array;
}

export type ComparedFigure = "lateDecaySeconds" | "reflectedDb" | "directDb";

/** Low, mid, high. */
export type PairMeasurement = BandMeasurement[];

export function measureEchogram(echogram: Echogram): PairMeasurement {
  const { reflected, freeFieldEnergy, directSeconds, directIsClear, arrivals, changedEnergy } = echogram;
  const bands = directIsClear ? reflected : reflected.map((bins, band) => withArrivals(bins, arrivals, band));
  const totalOf = (band: number) => sum(bands[band]) + (directIsClear ? changedEnergy[band] : 0);
  return bands.map((bins, band) => ({
    lateDecaySeconds: echogramDecaySeconds(bins, directSeconds),
    reflectedDb: finiteOrNull(energyToDb(totalOf(band) / freeFieldEnergy[band])),
    directDb: finiteOrNull(energyToDb(freeFieldEnergy[band])),
    echogram: bins.subarray(Math.floor(directSeconds / BIN_SECONDS)).map((energy) => energy / freeFieldEnergy[band]),
    late: lateEchogram(bins, directSeconds),
  }));
}

/** Per band, half of the 95 % confidence interval of the pairs' mean. The direct sound is exact, and has none. */
export function intervalsOf(echograms: Echogram[], figure: ComparedFigure): (number | null)[] {
  return ENGINE_BANDS.map((_, band) => (figure === "directDb" ? null : intervalOf(echograms, band, figure)));
}

/**
 * Band filters spread the direct sound over the first reflections, so no window can part them. The free-field
 * capture is subtracted instead, where the straight line is clear.
 */
export function measureCapture({ response, freeField }: CapturedPair, directIsClear: boolean): PairMeasurement {
  const { rateHz, channels } = response;
  const directFrame = indexOfMax(frameEnergy(freeField.channels));
  const direct = bandEnergies(freeField, ENGINE_BANDS).map((energy) => sum(energy));
  const reflected = bandEnergies(directIsClear ? subtractAudio(response, freeField) : response, ENGINE_BANDS);
  const lateBands = lateEnergies(response, directFrame, ENGINE_BANDS);
  const binFrames = BIN_SECONDS * rateHz;
  return ENGINE_BANDS.map((band, i) => ({
    lateDecaySeconds: lateDecaySeconds(lateBands[i], band, rateHz),
    reflectedDb: finiteOrNull(energyToDb(sum(reflected[i]) / direct[i])),
    directDb: finiteOrNull(energyToDb(direct[i] / (channels.length * impulseShare(band, rateHz)))),
    echogram: rebin(reflected[i].subarray(directFrame), binFrames).map((energy) => energy / direct[i]),
    late: rebin(lateBands[i], binFrames),
  }));
}
