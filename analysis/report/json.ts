// The shapes that `--json` prints.
import { ENGINE_BAND_NAMES } from "../metrics/bands.ts";
import type { Echogram, Reference } from "../reference/reference.ts";
import type { Pair } from "../scenario/scenario.ts";
import { energyToDb } from "../signal/series.ts";
import type { CheckResult } from "../validation/checks/run-check.ts";
import type { Comparison } from "../validation/compare.ts";
import { type ComparedFigure, intervalsOf, type PairMeasurement } from "../validation/measure.ts";

const KEYS: Record<ComparedFigure, string> = {
  lateDecaySeconds: "late_decay_s",
  reflectedDb: "reflected_dB",
  directDb: "direct_dB",
};

export function pairJson({ source, receiver }: Pair, measurement: PairMeasurement) {
  const figures = Object.entries(KEYS).map(([figure, key]) => [
    key,
    measurement.map((band) => band[figure as ComparedFigure]),
  ]);
  return { source: source.name, receiver: receiver.name, ...Object.fromEntries(figures) };
}

export function confidenceJson(echograms: Echogram[]) {
  const figures = ["lateDecaySeconds", "reflectedDb"] as const;
  return { confidence_95: Object.fromEntries(figures.map((figure) => [KEYS[figure], intervalsOf(echograms, figure)])) };
}

export function arrivalsJson({ arrivals, lateDirections }: Echogram) {
  return {
    arrivals: arrivals.map(({ seconds, energy, direction }, i) => ({
      path: i === 0 ? "straight" : "bent",
      delay_s: seconds,
      level_dB: energy.map(energyToDb),
      direction,
    })),
    tail_direction: lateDirections,
  };
}

export function convergenceJson({ rayCount, converged, uncertainty }: Reference) {
  return {
    rays: rayCount,
    converged,
    uncertainty: {
      decay_percent: uncertainty.decayPercent,
      level_dB: uncertainty.levelDb,
      window_dB: uncertainty.windowDb,
    },
  };
}

export function checkJson({ scenario, type, passed, findings, table }: CheckResult) {
  return { scenario: scenario.name, type, passed, findings, table };
}

export function comparisonJson({ scenario, reference, referenceMeasurements, takes, envelope, passed }: Comparison) {
  const pairs = (measurements: PairMeasurement[]) =>
    reference.echograms.map((pair, i) => pairJson(pair, measurements[i]));
  return {
    name: scenario.name,
    passed,
    bands: ENGINE_BAND_NAMES,
    reference: {
      ...convergenceJson(reference),
      ...confidenceJson(reference.echograms),
      pairs: pairs(referenceMeasurements).map((pair, i) => ({ ...pair, ...confidenceJson([reference.echograms[i]]) })),
    },
    takes: takes.map(({ name, checks, measurements, tail }) => ({
      name,
      checks: checks.map((check) => ({ ...check, figure: KEYS[check.figure] })),
      pairs: pairs(measurements),
      tail,
    })),
    envelope: envelope?.checks,
  };
}
