// The shape of a comparison's responses and the texture of their tails, as tables and plots.
import { ENGINE_BAND_NAMES, OCTAVE_BANDS } from "../metrics/bands.ts";
import { schroederCurve } from "../metrics/decay.ts";
import { formatNumber } from "../metrics/format.ts";
import { BIN_SECONDS } from "../reference/echogram.ts";
import { energyToDb, rebin, sum } from "../signal/series.ts";
import type { Comparison, EnvelopeComparison } from "../validation/compare.ts";
import { type EnvelopeCheck, meanShares } from "../validation/envelope/envelope-checks.ts";
import type { PairEnvelope } from "../validation/envelope/pair-envelope.ts";
import type { Plot } from "../validation/plot-data.ts";
import { type Cell, plain } from "./table.ts";

export const ENVELOPE_LEGEND =
  "The reference's figures, and in brackets how far omni lies from each. A window's level is against all the reflected " +
  "energy. A figure is left out where it is too faint to count, or where the decay is not continuous.";

const PLOT = { steps: 120, spanDb: 60, shownDb: -50, startSeconds: 0.32 };

function labelOf({ figure, window_s }: EnvelopeCheck): string {
  return window_s
    ? `${window_s.map((seconds) => Math.round(1000 * seconds)).join("-")} ms, dB`
    : figure.replace("_", ", ");
}

function cellOf(check?: EnvelopeCheck): Cell {
  if (!check) return { text: "" };
  const { figure, reference, capture, difference, bound, missed } = check;
  const [unit, digits] = figure.endsWith("_s") ? ["%", 2] : ["dB", 1];
  const signed = formatNumber(difference, 1).replace(/^(?=\d)/, "+");
  const offBy =
    difference === null
      ? `omni ${formatNumber(capture, digits)}`
      : `${signed}${bound === null ? "" : ` of ${bound}`} ${unit}`;
  return { text: `${formatNumber(reference, digits)} (${offBy})${missed ? " MISS" : ""}`, missed };
}

/** One table for the three bands, and one for the octaves. An empty one is left out. */
export function envelopeTables({ checks }: EnvelopeComparison): Cell[][][] {
  const wide = checks.filter(({ figure }) => figure !== "T30_s");
  const order = ({ window_s }: EnvelopeCheck) => window_s?.[0] ?? Number.MAX_VALUE;
  const labels = new Set(wide.sort((a, b) => order(a) - order(b)).map(labelOf));
  const rows = [...labels].map((label) => [
    { text: label },
    ...ENGINE_BAND_NAMES.map((band) => cellOf(wide.find((check) => check.band === band && labelOf(check) === label))),
  ]);
  const octaves = checks.flatMap((check) => (check.figure === "T30_s" ? [[{ text: check.band }, cellOf(check)]] : []));
  const tables = [
    [plain(["Envelope", ...ENGINE_BAND_NAMES]), ...rows],
    [plain(["Octave", "T30, s"]), ...octaves],
  ];
  return tables.filter(({ length }) => length > 1);
}

/** Empty where there is no tail. */
export function tailRows({ takes }: Comparison): Cell[][] {
  const rows = takes.flatMap(({ tail = [] }) =>
    tail.map(({ figure, octave_hz, capture, ideal }) => {
      const [label, beside] = {
        echo_density: ["Echo density", "Gaussian noise"],
        spectral_flatness: ["Spectral flatness", "Gaussian noise"],
        ear_coherence: [`Coherence of the ears, ${octave_hz} Hz`, "a diffuse field"],
      }[figure];
      return plain([label, formatNumber(capture), `${formatNumber(ideal)} in ${beside}`]);
    }),
  );
  return rows.length > 0 ? [plain(["Tail", "captured", "beside"]), ...rows] : [];
}

function plotOf(
  envelope: EnvelopeComparison,
  title: string,
  rowOf: (pair: PairEnvelope) => Float64Array,
  endSeconds?: number,
): Plot {
  const [reference, omni] = meanShares([envelope.reference.map(rowOf), envelope.capture.map(rowOf)]);
  const shownBins = schroederCurve(reference, BIN_SECONDS).levelsDb.findLastIndex((level) => level > PLOT.shownDb);
  const xEnd = endSeconds ?? Math.max(PLOT.startSeconds, 1.1 * shownBins * BIN_SECONDS);
  const width = Math.ceil(xEnd / BIN_SECONDS / PLOT.steps);
  const curves = Object.entries({ omni, reference }).map(([name, bins]) => ({
    name,
    step: width * BIN_SECONDS,
    values: rebin(bins, width).map((energy) => energyToDb(energy / width)),
  }));
  const peakDb = Math.max(...curves[1].values.subarray(0, PLOT.steps));
  const topDb = sum(reference) > 0 ? 10 * Math.ceil(peakDb / 10) || 0 : 0;
  return { title, xUnit: "s", yUnit: "dB", xEnd, yRange: [topDb - PLOT.spanDb, topDb], curves };
}

export function octavePlots(envelope: EnvelopeComparison): Plot[] {
  return OCTAVE_BANDS.map(({ centreHz }, i) => plotOf(envelope, `${centreHz} Hz`, ({ octaves }) => octaves[i]));
}

export function buildUpPlots(envelope: EnvelopeComparison): Plot[] {
  return ENGINE_BAND_NAMES.map((band, i) => plotOf(envelope, band, ({ reflected }) => reflected[i], PLOT.startSeconds));
}
