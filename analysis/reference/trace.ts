// Traces one source in one band, in rounds of independent batches, until its echograms have converged.
import type { Point } from "../scenario/scenario.ts";
import { addRows } from "../signal/series.ts";
import { type Batch, type BatchJob, traceBatch } from "./batch.ts";
import {
  JACKKNIFE_GROUPS,
  type Replicates,
  replicatesOf,
  shortfall,
  type Uncertainty,
  uncertaintyOf,
} from "./convergence.ts";
import type { TraceJob } from "./trace-input.ts";
import { FIRST_WALL_PROBABILITY, wallProbabilities } from "./transmission-sampling.ts";

export interface Trace {
  /** Per receiver: the reflected energy in each bin since the emission. */
  echograms: Float64Array[];
  /** Per receiver: the late reverb's mean direction. Its length is 0 in a diffuse field and 1 for a beam. */
  lateDirections: Point[];
  /** Per receiver. */
  replicates: Replicates[];
  rayCount: number;
  uncertainty: Uncertainty;
}

/** Traces batches, on this thread or on workers. */
export interface BatchRunner {
  run(job: BatchJob): Promise<Batch>;
  /** Roughly how much of the trace is done, from 0 to 1. */
  report?(share: number): void;
}

/** Small, because the first round has no importance sampling. */
const FIRST_BATCH_RAYS = 64;
/** Traced before the estimate of the error is believed. Chosen by hand: fewer may miss a small opening. */
const MIN_SEGMENTS = 200_000;
/** Past this the trace ends unconverged, and its uncertainty says so. A round figure that bounds the time. */
const MAX_SEGMENTS = 30_000_000;
/** Against a source 1 m away: no capture can hold a fainter sound, so no rays are spent on one. */
const AUDIBLE_ENERGY = 1e-15;
/**
 * Each round multiplies the rays so far by what seems to be needed, within these. Chosen by hand: faster growth
 * overshoots, and slower takes more rounds.
 */
const GROWTH = { least: 1.25, most: 2 };
const MAX_GROWTH_TO_FIXED_COUNT = 4;

/** All that the batches have found. */
class Accumulator {
  rayCount = 0;
  segmentCount = 0;
  carried: Float64Array = new Float64Array();
  wallHits: Float64Array = new Float64Array();
  readonly receivers;

  constructor(receiverCount: number) {
    const empty = (): Float64Array => new Float64Array();
    this.receivers = Array.from({ length: receiverCount }, () => ({
      groups: Array.from({ length: JACKKNIFE_GROUPS }, empty),
      totals: { energy: 0, through: empty(), lateEnergy: 0, lateVector: empty() },
    }));
  }

  add(batch: Batch, group: number, rayCount: number): void {
    this.rayCount += rayCount;
    this.segmentCount += batch.segmentCount;
    this.carried = addRows([this.carried, batch.carried]);
    this.wallHits = addRows([this.wallHits, batch.wallHits]);
    for (const [i, { groups, totals }] of this.receivers.entries()) {
      const heard = batch.heard[i];
      groups[group] = addRows([groups[group], heard.echogram]);
      totals.energy += heard.totals.energy;
      totals.lateEnergy += heard.totals.lateEnergy;
      totals.through = addRows([totals.through, heard.totals.through]);
      totals.lateVector = addRows([totals.lateVector, heard.totals.lateVector]);
    }
  }

  replicates(job: TraceJob, allFigures: boolean): Replicates[] {
    return this.receivers.map(({ groups }, i) => replicatesOf(groups, this.rayCount, job.direct[i], allFigures));
  }

  uncertainty(job: TraceJob, replicates = this.replicates(job, false)): Uncertainty {
    const isAudible = (_: unknown, i: number) => this.receivers[i].totals.energy > AUDIBLE_ENERGY * this.rayCount;
    return uncertaintyOf(replicates.filter(isAudible), job);
  }
}

/** How many times the rays so far it will take. */
function stillNeeded(job: TraceJob, accumulator: Accumulator): number {
  if (job.rayCount !== undefined) return job.rayCount / accumulator.rayCount;
  if (accumulator.segmentCount < MIN_SEGMENTS) return MIN_SEGMENTS / accumulator.segmentCount;
  return Math.min(
    (shortfall(accumulator.uncertainty(job)) / job.uncertaintyScale) ** 2,
    MAX_SEGMENTS / accumulator.segmentCount,
  );
}

/** Each batch has its own seed, so the result does not depend on which thread traces it, or when. */
export async function trace(
  job: TraceJob,
  runner: BatchRunner = { run: async (batch) => traceBatch(batch) },
): Promise<Trace> {
  const { geometry, medium, source, receivers, rayCount: given } = job;
  const accumulator = new Accumulator(receivers.length);
  let sampling = {
    wallProbabilities: new Float64Array(medium.mass.length).fill(FIRST_WALL_PROBABILITY) as Float64Array,
    meanEnergy: new Float64Array(),
  };
  let rayCount = Math.min(FIRST_BATCH_RAYS, Math.ceil((given ?? Infinity) / JACKKNIFE_GROUPS));
  for (let round = 0; ; round++) {
    const batches = Array.from({ length: JACKKNIFE_GROUPS }, (_, group) =>
      runner.run({ geometry, medium, source, receivers, rayCount, ...sampling, seeds: [job.seed, round, group] }),
    );
    for (const [group, batch] of (await Promise.all(batches)).entries()) accumulator.add(batch, group, rayCount);
    const needed = stillNeeded(job, accumulator);
    if (!(needed > 1)) break;
    runner.report?.(1 / needed);
    sampling = {
      wallProbabilities: wallProbabilities(accumulator.receivers, accumulator.wallHits),
      meanEnergy: accumulator.carried.map((energy) => (job.needsDecay ? energy / accumulator.rayCount : 0)),
    };
    const growth =
      given === undefined
        ? Math.max(GROWTH.least, Math.min(needed, GROWTH.most))
        : Math.min(needed, MAX_GROWTH_TO_FIXED_COUNT);
    rayCount = Math.ceil(((growth - 1) * accumulator.rayCount) / JACKKNIFE_GROUPS - 1e-9);
  }
  const replicates = accumulator.replicates(job, true);
  return {
    echograms: accumulator.receivers.map(({ groups }) =>
      addRows(groups).map((energy) => energy / accumulator.rayCount),
    ),
    lateDirections: accumulator.receivers.map(
      ({ totals }) => Array.from(totals.lateVector, (value) => value / (totals.lateEnergy || 1)) as Point,
    ),
    replicates,
    rayCount: accumulator.rayCount,
    uncertainty: accumulator.uncertainty(job, replicates),
  };
}
