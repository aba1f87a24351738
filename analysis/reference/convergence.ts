// The statistical uncertainty of an echogram's figures, by the jackknife over independent groups of rays.

import type { RoomFigure } from "../metrics/room-figures.ts";
import { COUNTED_SHARE, firstArrivalStep, windowEnergies } from "../metrics/windows.ts";
import { addRows, energyToDb, mean, sum } from "../signal/series.ts";
import { type BandDirectSound, BIN_SECONDS, echogramDecaySeconds, joined, roomFigures } from "./echogram.ts";
import type { TraceJob } from "./trace-input.ts";

export interface Uncertainty {
  decayPercent: number;
  levelDb: number;
  /** Of the mean over the pairs, in the worst window that counts. 0 where windows have no bound. */
  windowDb: number;
}

export type TracedFigure = "lateDecaySeconds" | "reflectedDb" | RoomFigure;
/** Each figure once for every group of rays, with that group left out. NaN where there is none. */
export type Replicates = Partial<Record<TracedFigure, number[]>> & {
  /** Per group: each window's share of the reflected energy. */
  windows?: number[][];
};

/** A fifth of the default bounds on a capture (5 %, 1 dB, and 2 dB in a window). Halving it takes four times the rays. */
const TARGET_UNCERTAINTY: Uncertainty = { decayPercent: 1, levelDb: 0.2, windowDb: 0.4 };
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
  const firstBin = direct.isClear
    ? Math.floor(direct.seconds / BIN_SECONDS)
    : firstArrivalStep(
        joined(
          total.map((energy) => energy / rayCount),
          direct.arrivals,
        ),
      );
  const reflectedEnergy = sum(total) / rayCount + hiddenEnergy;
  const windows: number[][] = [];
  const replicates: Replicates = { windows };
  for (const group of groups) {
    const rest = new Float64Array(total.length);
    for (let bin = 0; bin < rest.length; bin++)
      rest[bin] = share * Math.max(0, total[bin] - (bin < group.length ? group[bin] : 0));
    windows.push(windowEnergies(rest.subarray(firstBin), BIN_SECONDS).map((energy) => energy / reflectedEnergy));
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

/** Half of the 95 % confidence interval of a mean over pairs. The pairs of one emitter share their rays. */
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

/** Twice the standard error, as for the other means. */
function windowSpreadDb(perReceiver: Replicates[], sourceCount: number): number {
  const byGroup = Array.from({ length: JACKKNIFE_GROUPS }, (_, group) =>
    addRows(perReceiver.map(({ windows = [] }) => windows[group])),
  );
  const errors = Array.from(byGroup[0], (_, window) => {
    const shares = byGroup.map((row) => row[window] / perReceiver.length);
    return mean(shares) > COUNTED_SHARE ? standardError(shares.map(energyToDb)) : 0;
  });
  return (2 * Math.max(0, ...errors)) / Math.sqrt(sourceCount);
}

/** In one band. */
export function uncertaintyOf(perReceiver: Replicates[], job: TraceJob, band: number): Uncertainty {
  const { needsWindows, sourceCount } = job;
  const needsDecay = job.needsDecay[band];
  const decays = perReceiver.map(({ lateDecaySeconds = [] }) => lateDecaySeconds.map((it) => 100 * Math.log(it)));
  const levels = perReceiver.map(({ reflectedDb = [] }) => reflectedDb);
  return {
    decayPercent: needsDecay ? spread(decays, sourceCount) : 0,
    levelDb: spread(levels, sourceCount),
    windowDb: needsWindows ? windowSpreadDb(perReceiver, sourceCount) : 0,
  };
}

export function worstOf(uncertainties: Uncertainty[], scale = 1): Uncertainty {
  const worst = (key: keyof Uncertainty) => Math.max(...uncertainties.map((it) => it[key])) / scale;
  return { decayPercent: worst("decayPercent"), levelDb: worst("levelDb"), windowDb: worst("windowDb") };
}

/** At most 1 once all targets are met. */
export function shortfall({ decayPercent, levelDb, windowDb }: Uncertainty): number {
  return Math.max(
    decayPercent / TARGET_UNCERTAINTY.decayPercent,
    levelDb / TARGET_UNCERTAINTY.levelDb,
    windowDb / TARGET_UNCERTAINTY.windowDb,
  );
}
