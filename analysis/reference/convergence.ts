// The statistical uncertainty of an echogram's figures, by the jackknife over independent groups of rays.

import type { RoomFigure } from "../metrics/room-figures.ts";
import { addRows, energyToDb, mean, sum } from "../signal/series.ts";
import { type BandDirectSound, echogramDecaySeconds, roomFigures } from "./echogram.ts";
import type { TraceJob } from "./trace-input.ts";

export interface Uncertainty {
  decayPercent: number;
  levelDb: number;
}

export type TracedFigure = "lateDecaySeconds" | "reflectedDb" | RoomFigure;
/** Each figure once for every group of rays, with that group left out. NaN where there is none. */
export type Replicates = Partial<Record<TracedFigure, number[]>>;

/** A fifth of the default bounds on a capture (5 % and 1 dB). Halving it takes four times the rays. */
const TARGET_UNCERTAINTY: Uncertainty = { decayPercent: 1, levelDb: 0.2 };
/** Chosen by hand. More groups estimate the uncertainty better, and take longer to evaluate. */
export const JACKKNIFE_GROUPS = 16;
/** Student's t for 95 %, at one degree of freedom fewer than `JACKKNIFE_GROUPS`. */
const STUDENT_T_95 = 2.131;

/** `groups` holds one echogram for each group. Unless `allFigures`, only what decides convergence is found. */
export function replicatesOf(
  groups: Float64Array[],
  rayCount: number,
  direct: BandDirectSound,
  allFigures: boolean,
): Replicates {
  const total = addRows(groups);
  const share = JACKKNIFE_GROUPS / (JACKKNIFE_GROUPS - 1) / rayCount;
  const hiddenEnergy = direct.isClear ? 0 : sum(direct.arrivals.map(({ energy }) => energy));
  const replicates: Replicates = {};
  for (const group of groups) {
    const rest = new Float64Array(total.length);
    for (let bin = 0; bin < rest.length; bin++)
      rest[bin] = share * Math.max(0, total[bin] - (bin < group.length ? group[bin] : 0));
    const figures = {
      lateDecaySeconds: echogramDecaySeconds(rest, direct.seconds),
      reflectedDb: energyToDb(sum(rest) + hiddenEnergy),
      ...(allFigures && roomFigures(rest, direct.arrivals)),
    };
    for (const [figure, value] of Object.entries(figures) as [TracedFigure, number | null][]) {
      replicates[figure] = [...(replicates[figure] ?? []), value ?? Number.NaN];
    }
  }
  return replicates;
}

function standardError(leftOneOut: ArrayLike<number>): number {
  const centre = mean(leftOneOut);
  const error = Math.sqrt((leftOneOut.length - 1) * mean(Array.from(leftOneOut, (value) => (value - centre) ** 2)));
  return Number.isNaN(error) ? Number.POSITIVE_INFINITY : error;
}

// A receiver that no ray reaches has no figure to converge.
const heardOf = (perReceiver: number[][]) => perReceiver.filter((figures) => figures.some(Number.isFinite));

/** Half of the 95 % confidence interval of a mean over pairs. The receivers of one source share their rays. */
export function halfInterval(perSource: number[][][]): number | null {
  const heard = perSource.map(heardOf);
  const errors = heard.map((rows) => (rows.length > 0 ? standardError(addRows(rows)) : 0));
  const half = (STUDENT_T_95 * Math.hypot(...errors)) / heard.flat().length;
  return Number.isFinite(half) ? half : null;
}

/** The larger of the worst receiver's standard error and twice that of the mean over all sources' pairs. */
function spread(perReceiver: number[][], sourceCount: number): number {
  const heard = heardOf(perReceiver);
  if (heard.length === 0) return 0;
  const ofMean = standardError(addRows(heard)) / heard.length / Math.sqrt(sourceCount);
  return Math.max(2 * ofMean, ...heard.map(standardError));
}

export function uncertaintyOf(perReceiver: Replicates[], { needsDecay, sourceCount }: TraceJob): Uncertainty {
  const decays = perReceiver.map(({ lateDecaySeconds = [] }) => lateDecaySeconds.map((it) => 100 * Math.log(it)));
  const levels = perReceiver.map(({ reflectedDb = [] }) => reflectedDb);
  return { decayPercent: needsDecay ? spread(decays, sourceCount) : 0, levelDb: spread(levels, sourceCount) };
}

/** At most 1 once both targets are met. */
export function shortfall({ decayPercent, levelDb }: Uncertainty): number {
  return Math.max(decayPercent / TARGET_UNCERTAINTY.decayPercent, levelDb / TARGET_UNCERTAINTY.levelDb);
}
