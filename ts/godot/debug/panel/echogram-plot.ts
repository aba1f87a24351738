// Turns a source report into level against time, for the echogram to draw.

import type { Triangle } from "../../../acoustics/debug/envelope-reading.ts";
import type { PathKind } from "../../../acoustics/debug/path-recorder.ts";
import type { SourceReport } from "../../../acoustics/debug/source-report.ts";
import { decibels } from "../../common/rounding.ts";
import { tailOf } from "../levels.ts";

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
const REVERB_POINTS = 96;
const EVEN_SECONDS = 0.01;

/** The time axis: even at first, and logarithmic from `EVEN_SECONDS` on. */
export const stretch = (seconds: number) => Math.log1p(seconds / EVEN_SECONDS);

/** The energy in a window at each of the times, which are evenly spread along the axis. */
function windowsOf(tail: Triangle[], times: number[], firstSeconds: number): number[] {
  const energies = times.map(() => 0);
  const pointsPerUnit = REVERB_POINTS / stretch(times[REVERB_POINTS]);
  for (const { peakSeconds, spacingSeconds, energy } of tail) {
    const peak = peakSeconds - firstSeconds;
    const first = Math.ceil(pointsPerUnit * stretch(Math.max(peak - spacingSeconds, 0)));
    for (let point = first; times[point] < peak + spacingSeconds; point++)
      energies[point] +=
        ((1 - Math.abs(times[point] - peak) / spacingSeconds) * energy * WINDOW_SECONDS) / spacingSeconds;
  }
  return energies;
}

export function plotOf(report: SourceReport, band: number, gainDb: number): Plot {
  const { paths, reverb } = report;
  const firstSeconds = paths.length > 0 ? Math.min(...paths.map((path) => path.delaySeconds)) : reverb.delaySeconds;
  const taps = paths.map(({ kind, delaySeconds, energy }) => ({
    kind,
    seconds: delaySeconds - firstSeconds,
    levelDb: decibels(energy[band]) + gainDb,
  }));
  const tail = tailOf(report, band);
  const peaks = tail.map(({ peakSeconds, spacingSeconds, energy }) => ({
    seconds: peakSeconds - firstSeconds,
    levelDb: decibels((energy * WINDOW_SECONDS) / spacingSeconds) + gainDb,
  }));
  const roughTopDb = Math.max(...[...taps, ...peaks].map(({ levelDb }) => levelDb));
  const shown = [...taps, ...peaks.filter(({ levelDb }) => levelDb > roughTopDb - RANGE_DB)];
  const last = Math.max(...shown.map(({ seconds }) => seconds));
  const spanSeconds = SPANS_SECONDS.find((span) => span > last) ?? SPANS_SECONDS[SPANS_SECONDS.length - 1];
  const times = Array.from(
    { length: REVERB_POINTS + 1 },
    (_, point) => EVEN_SECONDS * Math.expm1((stretch(spanSeconds) * point) / REVERB_POINTS),
  );
  const reverbCurve = windowsOf(tail, times, firstSeconds).map((energy, point) => ({
    seconds: times[point],
    levelDb: decibels(Math.max(energy, 0)) + gainDb,
  }));
  const topDb = 10 * Math.ceil(Math.max(...[...taps, ...reverbCurve].map(({ levelDb }) => levelDb)) / 10);
  return { firstSeconds, spanSeconds, topDb, taps, reverbCurve };
}
