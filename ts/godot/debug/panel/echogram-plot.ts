// Turns a source report into level against time, for the echogram to draw.

import type { PathKind } from "../../../acoustics/debug/path-recorder.ts";
import type { SourceReport } from "../../../acoustics/debug/source-report.ts";
import { NEPERS_IN_60_DB } from "../../../acoustics/math/bands.ts";
import { decibels } from "../../common/rounding.ts";

/** Times count from the first arrival. */
export interface Plot {
  firstSeconds: number;
  spanSeconds: number;
  topDb: number;
  taps: { kind: PathKind; seconds: number; levelDb: number }[];
  reverbCurve: { seconds: number; levelDb: number }[];
}

/** The height of the plot: the decay by which RT60 is defined. */
export const RANGE_DB = 60;
/**
 * Late reverb is drawn as its energy in a window this long, so that it can be compared with taps. Chosen by hand: twice
 * as long draws it 3 dB higher.
 */
const WINDOW_SECONDS = 0.005;
const SPANS_SECONDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
/** Segments of the reverb's curve. Chosen by hand: more are smoother, and slower to draw. */
const REVERB_POINTS = 32;

/** The energy in the window that begins `seconds` after the late reverb's onset. */
function reverbEnergyAt({ reverb }: SourceReport, band: number, seconds: number): number {
  return reverb.slopes.reduce((sum, { energy, decaySeconds }) => {
    const rate = NEPERS_IN_60_DB / decaySeconds[band];
    return energy[band] > 0 ? sum - energy[band] * Math.exp(-rate * seconds) * Math.expm1(-rate * WINDOW_SECONDS) : sum;
  }, 0);
}

export function plotOf(report: SourceReport, band: number, gainDb: number): Plot {
  const { paths, reverb } = report;
  const firstSeconds = Math.min(reverb.onsetSeconds, ...paths.map(({ delaySeconds }) => delaySeconds));
  const taps = paths.map(({ kind, delaySeconds, energy }) => ({
    kind,
    seconds: delaySeconds - firstSeconds,
    levelDb: decibels(energy[band]) + gainDb,
  }));
  const onset = reverb.onsetSeconds - firstSeconds;
  const reverbDbAt = (seconds: number) => decibels(reverbEnergyAt(report, band, seconds - onset)) + gainDb;
  const topDb = 10 * Math.ceil(Math.max(reverbDbAt(onset), ...taps.map(({ levelDb }) => levelDb)) / 10);
  const last = Math.max(onset, ...taps.map(({ seconds }) => seconds));
  const holdsAll = (span: number) => span > last && reverbDbAt(span) < topDb - RANGE_DB;
  const spanSeconds = SPANS_SECONDS.find(holdsAll) ?? SPANS_SECONDS[SPANS_SECONDS.length - 1];
  const curve = Array.from({ length: REVERB_POINTS + 1 }, (_, index) => {
    const seconds = onset + (spanSeconds - onset) * (index / REVERB_POINTS) ** 3;
    return { seconds, levelDb: reverbDbAt(seconds) };
  });
  return { firstSeconds, spanSeconds, topDb, taps, reverbCurve: onset < spanSeconds ? curve : [] };
}
