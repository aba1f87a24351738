// How far an echogram's figures may still be from their limit, by the jackknife over independent groups of rays.
import { addRows, energyToDb, mean, sum } from "../signal/series.ts";
import { echogramDecaySeconds } from "./echogram.ts";
import type { TraceJob } from "./stage.ts";

export interface Uncertainty {
  decayPercent: number;
  levelDb: number;
}

export const TARGET: Uncertainty = { decayPercent: 1, levelDb: 0.2 };

function standardError(leftOneOut: number[]): number {
  const centre = mean(leftOneOut);
  const error = Math.sqrt((leftOneOut.length - 1) * mean(leftOneOut.map((value) => (value - centre) ** 2)));
  return Number.isNaN(error) ? Number.POSITIVE_INFINITY : error;
}

/** The larger of the worst receiver's standard error and twice that of the mean over all sources' pairs. */
function spread(perReceiver: number[][], sourceCount: number): number {
  // A receiver that no ray reaches has no figure to converge.
  const heard = perReceiver.filter((figures) => figures.some(Number.isFinite));
  if (heard.length === 0) return 0;
  const means = Array.from(addRows(heard), (total) => total / heard.length);
  return Math.max((2 * standardError(means)) / Math.sqrt(sourceCount), ...heard.map(standardError));
}

/** `groups` holds, per receiver, one echogram for each group of rays. */
export function uncertaintyOf(groups: number[][][], directSeconds: number[], job: TraceJob): Uncertainty {
  const leftOneOut = groups.map((rows) => {
    const total = addRows(rows);
    return rows.map((row) => total.map((energy, bin) => Math.max(0, energy - (row[bin] ?? 0))));
  });
  const decays = () =>
    leftOneOut.map((rows, i) =>
      rows.map((row) => 100 * Math.log(echogramDecaySeconds(row, directSeconds[i]) ?? Number.NaN)),
    );
  return {
    decayPercent: job.needsDecay ? spread(decays(), job.sourceCount) : 0,
    levelDb: spread(
      leftOneOut.map((rows) => rows.map((row) => energyToDb(sum(row)))),
      job.sourceCount,
    ),
  };
}

/** At most 1 once both targets are met. */
export function shortfall({ decayPercent, levelDb }: Uncertainty): number {
  return Math.max(decayPercent / TARGET.decayPercent, levelDb / TARGET.levelDb);
}
