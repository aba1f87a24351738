// What the report plots: means over a comparison's pairs.
import { ENGINE_BAND_NAMES, ENGINE_BANDS } from "../metrics/bands.ts";
import { schroederCurve } from "../metrics/decay.ts";
import { BIN_SECONDS } from "../reference/echogram.ts";
import { addRows, energyToDb, rebin, sum } from "../signal/series.ts";
import type { Comparison } from "../validation/compare.ts";
import type { BandMeasurement } from "../validation/measure.ts";
import type { Curve, Plot } from "../validation/plot-data.ts";

const ECHOGRAM_STEPS = 200;
const SHOWN_DB = -60;
const MIN_SECONDS = 0.1;

function plots(
  comparison: Comparison,
  curveOf: (pairs: BandMeasurement[], seconds: number) => Omit<Curve, "name">,
): Plot[] {
  const series = [...comparison.takes, { name: "reference", measurements: comparison.referenceMeasurements }];
  return ENGINE_BANDS.map(({ lowHz, highHz }, band) => {
    const whole = addRows(comparison.referenceMeasurements.map((pair) => pair[band].echogram));
    const shownBins = schroederCurve(whole, BIN_SECONDS).levelsDb.findLastIndex((level) => level > SHOWN_DB);
    const seconds = Math.max(MIN_SECONDS, shownBins * BIN_SECONDS);
    const curves = series.map(({ name, measurements }) => ({
      name,
      ...curveOf(
        measurements.map((pair) => pair[band]),
        seconds,
      ),
    }));
    const peakDb = Math.max(...curves.flatMap(({ values }) => Array.from(values).filter(Number.isFinite)), SHOWN_DB);
    // A curve that starts at 0 dB may be a rounding error above it.
    const topDb = 10 * Math.ceil(Math.round(peakDb) / 10) || 0;
    const title = `${ENGINE_BAND_NAMES[band]}, ${lowHz} to ${highHz} Hz`;
    return { title, xUnit: "s", yUnit: "dB", xEnd: seconds, yRange: [topDb + SHOWN_DB, topDb], curves };
  });
}

export function decayPlots(comparison: Comparison): Plot[] {
  return plots(comparison, (pairs) => {
    const lateParts = pairs.map(({ late }) => ({ late, energy: sum(late) })).filter(({ energy }) => energy > 0);
    const total = addRows(lateParts.map(({ late, energy }) => late.map((value) => value / energy)));
    return { step: BIN_SECONDS, values: schroederCurve(total, BIN_SECONDS).levelsDb };
  });
}

export function echogramPlots(comparison: Comparison): Plot[] {
  return plots(comparison, (pairs, seconds) => {
    const width = Math.ceil(seconds / BIN_SECONDS / ECHOGRAM_STEPS);
    const bins = rebin(addRows(pairs.map(({ echogram }) => echogram)), width);
    return {
      step: width * BIN_SECONDS,
      values: bins.map((energy) => energyToDb(energy / width / pairs.length)),
    };
  });
}
