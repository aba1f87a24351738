// Holds the mean of a capture's pairs against the mean of the reference's.
import { ENGINE_BAND_NAMES } from "../metrics/bands.ts";
import type { Bounds } from "../scenario/scenario.ts";
import { mean } from "../signal/series.ts";
import type { ComparedFigure, PairMeasurement } from "./measure.ts";

export interface FigureCheck {
  figure: ComparedFigure;
  band: (typeof ENGINE_BAND_NAMES)[number];
  reference: number | null;
  capture: number | null;
  /** In percent for a decay, else in dB; and so is the bound. */
  difference: number | null;
  /** `null` where none is set, or the reference has no figure. */
  bound: number | null;
  missed: boolean;
}

export function checkFigure(
  figure: ComparedFigure,
  reference: PairMeasurement[],
  capture: PairMeasurement[],
  bounds: Bounds,
): FigureCheck[] {
  return ENGINE_BAND_NAMES.map((band, b) => {
    // A pair counts wherever the reference has its figure, so a capture cannot pass by losing one.
    const pairs = [...reference.keys()].filter((pair) => reference[pair][b][figure] !== null);
    const meanOf = (measurements: PairMeasurement[]) => {
      const values = pairs.map((pair) => measurements[pair][b][figure]);
      return values.length > 0 && values.every((value) => value !== null) ? mean(values) : null;
    };
    const [expected, found] = [meanOf(reference), meanOf(capture)];
    let difference: number | null = null;
    if (expected !== null && found !== null) {
      difference = figure === "lateDecaySeconds" ? 100 * (found / expected - 1) : found - expected;
    }
    const bound = expected === null ? null : bounds[b];
    const missed = bound !== null && (difference === null || Math.abs(difference) > bound);
    return { figure, band, reference: expected, capture: found, difference, bound, missed };
  });
}
