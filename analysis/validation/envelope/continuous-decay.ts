// Which decays have a decay time, and how many responses it takes to measure one.
import { OCTAVE_BANDS, widthHz } from "../../metrics/bands.ts";
import { type DecayRange, DecayRanges, decaySeconds, schroederCurve } from "../../metrics/decay.ts";
import { BIN_SECONDS } from "../../reference/echogram.ts";
import type { Bounds } from "../../scenario/scenario.ts";
import { mean } from "../../signal/series.ts";
import { MIN_PAIRS } from "../enough-pairs.ts";
import type { PairEnvelope } from "./pair-envelope.ts";

/**
 * A decay curve is continuous if each 5 dB of it take at least 5 ms, and at most three times as long as the next 5 dB.
 * The first fails at a single strong arrival, and the second at the silence before an echo. A double slope passes. The
 * figures are chosen by hand.
 */
const STEP = { db: 5, leastSeconds: 0.005, mostOverNext: 3 };
/** The T30 of one response of noise scatters by this, over the square root of its bandwidth times its decay time. */
const T30_SCATTER_PERCENT = 59;
/** A bound must be this many standard errors of the mean wide: chance then misses it three times in a thousand. */
export const STANDARD_ERRORS_IN_BOUND = 3;
/** Chosen by hand, to bound the time of a capture. */
const MAX_PAIRS = 32;

export function isContinuous(bins: Float64Array, [fromDb, toDb]: DecayRange): boolean {
  const { levelsDb } = schroederCurve(bins, BIN_SECONDS);
  const crossings = Array.from({ length: Math.round((fromDb - toDb) / STEP.db) + 1 }, (_, i) =>
    levelsDb.findIndex((level) => level <= fromDb - i * STEP.db),
  );
  const seconds = crossings.slice(1).map((bin, i) => (bin - crossings[i]) * BIN_SECONDS);
  return seconds.every((own, i) => own >= STEP.leastSeconds && !(own > STEP.mostOverNext * seconds[i + 1]));
}

/** The decay time of each pair whose decay is continuous, by its index. It is empty unless that is most of them. */
export function continuousDecays(perPair: Float64Array[], range: DecayRange): Map<number, number> {
  const found = new Map<number, number>();
  for (const [pair, bins] of perPair.entries()) {
    const seconds = isContinuous(bins, range) && decaySeconds(schroederCurve(bins, BIN_SECONDS), range);
    if (seconds) found.set(pair, seconds);
  }
  return 2 * found.size > perPair.length ? found : new Map();
}

/** So many that a perfect capture would keep to these bounds on T30. It depends on the reference alone. */
export function pairsNeeded(reference: PairEnvelope[], t30Percent: Bounds): number {
  const counts = OCTAVE_BANDS.map((band, octave) => {
    const bound = t30Percent[octave];
    const decays = continuousDecays(
      reference.map(({ octaves }) => octaves[octave]),
      DecayRanges.t30,
    );
    if (bound === null || decays.size === 0) return 0;
    const scatterPercent = T30_SCATTER_PERCENT / Math.sqrt(widthHz(band) * mean([...decays.values()]));
    const count = Math.max(MIN_PAIRS, ((STANDARD_ERRORS_IN_BOUND * scatterPercent) / bound) ** 2);
    return (count * reference.length) / decays.size;
  });
  return Math.min(MAX_PAIRS, Math.ceil(Math.max(...counts)));
}
