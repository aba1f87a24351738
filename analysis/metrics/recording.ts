// The figures of a whole recording: those of each shot in it, and their mean.
import { UserError } from "../../support/user-error.ts";
import type { Audio } from "../signal/audio.ts";
import type { Analysis } from "./analyze.ts";
import { BAND_FIGURES, type BandFigure, measureBand } from "./band-figures.ts";
import type { Band } from "./bands.ts";
import type { DecayCurve } from "./decay.ts";
import { CORRELATIONS, type Correlation, measureCorrelations, timeDifferenceMs } from "./interaural.ts";
import {
  deviationOf,
  type FigureTable,
  meanReading,
  type Reading,
  type Readings,
  readingOf,
  reasonOrNull,
  recordOf,
  tableOf,
  valueOrNull,
} from "./reading.ts";
import { findShots, type RecordedShot, type ShotOptions } from "./shots.ts";
import { warningsOf } from "./warnings.ts";

export type Interaural = FigureTable<Correlation> & { ITD_ms: number | null; reasons: { ITD_ms: string | null } };
/** `interaural` is `null` unless there are two channels. */
export type RecordingFigures = FigureTable<BandFigure> & { interaural: Interaural | null };

/** The keys are those of `earshot analyze --json`. */
export interface RecordingAnalysis extends Analysis, RecordingFigures {
  band_edges_hz: [low: number, high: number][];
  /** Over the shots. */
  standard_deviation: Record<BandFigure, (number | null)[]>;
  shots: (RecordingFigures & { onset_s: number; end_s: number; ended_by: RecordedShot["endedBy"] })[];
  notes: string[];
}

export interface RecordingResult {
  analysis: RecordingAnalysis;
  /** Per band, of each shot that has one. */
  curves: DecayCurve[][];
}

/** A round figure that bounds the time of an analysis. */
const MAX_SHOTS = 200;

function measureShot(shot: RecordedShot, bands: readonly Band[]) {
  const results = bands.map((band) => measureBand(shot, band));
  const ears =
    shot.audio.channels.length === 2
      ? { timeMs: timeDifferenceMs(shot), bands: bands.map((band, i) => measureCorrelations(shot, band, results[i])) }
      : undefined;
  return { results, ears };
}

type ShotMeasurement = ReturnType<typeof measureShot>;

function meanFigures(shots: ShotMeasurement[], bands: readonly Band[]): RecordingFigures {
  const meanTable = <Key extends string>(keys: readonly Key[], perShot: Readings<Key>[][]) => {
    const meanAt = (band: number, key: Key): Reading => meanReading(perShot.map((shot) => readingOf(shot[band], key)));
    const means = bands.map((_, band) => recordOf(keys, (key) => meanAt(band, key)));
    return tableOf(keys, means);
  };
  const readings = shots.map(({ results }) => results.map((result) => result.readings));
  const figures = meanTable(BAND_FIGURES, readings);
  const ears = shots.flatMap((shot) => shot.ears ?? []);
  if (ears.length === 0) return { ...figures, interaural: null };
  const timeMs = meanReading(ears.map((pair) => pair.timeMs));
  const correlations = ears.map((pair) => pair.bands);
  const table = meanTable(CORRELATIONS, correlations);
  const reasons = { ITD_ms: reasonOrNull(timeMs), ...table.reasons };
  return { ...figures, interaural: { ITD_ms: valueOrNull(timeMs), ...table, reasons } };
}

export function analyzeRecording(audio: Audio, bands: readonly Band[], options: ShotOptions = {}): RecordingResult {
  const shots = findShots(audio, options);
  if (shots.length > MAX_SHOTS) {
    throw new UserError(`the file holds ${shots.length} shots, over the limit of ${MAX_SHOTS}. Split it in an editor.`);
  }
  const measured = shots.map((shot) => measureShot(shot, bands));
  const perBand = bands.map((_, band) => measured.map(({ results }) => results[band]));
  const figures = meanFigures(measured, bands);
  const analysis: RecordingAnalysis = {
    rate_hz: audio.rateHz,
    onset_s: shots.at(0)?.onsetSeconds ?? null,
    bands_hz: bands.map((band) => band.centreHz),
    band_edges_hz: bands.map((band) => [band.lowHz, band.highHz]),
    ...figures,
    standard_deviation: recordOf(BAND_FIGURES, (figure) =>
      perBand.map((results) => deviationOf(results.map(({ readings }) => readingOf(readings, figure)))),
    ),
    shots: shots.map((shot, i) => ({
      onset_s: shot.onsetSeconds,
      end_s: shot.endSeconds,
      ended_by: shot.endedBy,
      ...meanFigures([measured[i]], bands),
    })),
    notes: warningsOf(audio, shots, bands, figures),
  };
  return { analysis, curves: perBand.map((results) => results.flatMap(({ decay }) => decay?.curve ?? [])) };
}
