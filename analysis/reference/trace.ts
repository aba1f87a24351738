// Traces one source in one band, in rounds of independent batches, until its echograms have converged.
import type { Point } from "../scenario/scenario.ts";
import { addRows } from "../signal/series.ts";
import { type Batch, type BatchJob, castBatch } from "./batch.ts";
import { GROUPS, type Replicates, replicatesOf, shortfall, type Uncertainty, uncertaintyOf } from "./convergence.ts";
import type { TraceJob } from "./trace-input.ts";
import { FIRST_WALL_ODDS, wallOdds } from "./transmission-sampling.ts";

export interface Trace {
  /** Per receiver: the reflected energy in each bin since the emission. */
  echograms: Float64Array[];
  /** Per receiver: the mean direction that the tail comes from. Its length is 0 in a diffuse field and 1 for a beam. */
  tailDirections: Point[];
  /** Per receiver. */
  replicates: Replicates[];
  rayCount: number;
  uncertainty: Uncertainty;
}

export interface Crew {
  cast(job: BatchJob): Promise<Batch>;
  /** Roughly how much of the trace is done, from 0 to 1. */
  report?(share: number): void;
}

const FIRST_BATCH_RAYS = 64;
/** Enough that a rare way in is likely to be found before the estimate of the error is believed. */
const MIN_LEGS = 200_000;
/** Past this the trace ends unconverged, and its uncertainty says so. */
const MAX_LEGS = 30_000_000;
/** Against a source 1 m away: no capture can hold a fainter sound, so no rays are spent on one. */
const AUDIBLE_ENERGY = 1e-15;
/** Each round multiplies the rays so far by what seems to be needed, within these. */
const GROWTH = { least: 1.25, most: 2 };
const MOST_GROWTH_OF_GIVEN = 4;

/** All that the batches have found. */
class Tally {
  rayCount = 0;
  legCount = 0;
  carried: Float64Array = new Float64Array();
  wallHits: Float64Array = new Float64Array();
  readonly receivers;

  constructor(receiverCount: number) {
    const empty = (): Float64Array => new Float64Array();
    this.receivers = Array.from({ length: receiverCount }, () => ({
      groups: Array.from({ length: GROUPS }, empty),
      totals: { energy: 0, through: empty(), tailEnergy: 0, tailVector: empty() },
    }));
  }

  add(batch: Batch, group: number, rayCount: number): void {
    this.rayCount += rayCount;
    this.legCount += batch.legCount;
    this.carried = addRows([this.carried, batch.carried]);
    this.wallHits = addRows([this.wallHits, batch.wallHits]);
    for (const [i, { groups, totals }] of this.receivers.entries()) {
      const heard = batch.heard[i];
      groups[group] = addRows([groups[group], heard.echogram]);
      totals.energy += heard.totals.energy;
      totals.tailEnergy += heard.totals.tailEnergy;
      totals.through = addRows([totals.through, heard.totals.through]);
      totals.tailVector = addRows([totals.tailVector, heard.totals.tailVector]);
    }
  }

  replicates(job: TraceJob, isWhole: boolean): Replicates[] {
    return this.receivers.map(({ groups }, i) => replicatesOf(groups, this.rayCount, job.direct[i], isWhole));
  }

  uncertainty(job: TraceJob, replicates = this.replicates(job, false)): Uncertainty {
    const isAudible = (_: unknown, i: number) => this.receivers[i].totals.energy > AUDIBLE_ENERGY * this.rayCount;
    return uncertaintyOf(replicates.filter(isAudible), job);
  }
}

/** How many times the rays so far it will take. */
function stillNeeded(job: TraceJob, tally: Tally): number {
  if (job.rayCount !== undefined) return job.rayCount / tally.rayCount;
  if (tally.legCount < MIN_LEGS) return MIN_LEGS / tally.legCount;
  return Math.min((shortfall(tally.uncertainty(job)) / job.roughness) ** 2, MAX_LEGS / tally.legCount);
}

/** Each batch has its own seed, so the result does not depend on who casts it, or when. */
export async function trace(job: TraceJob, crew: Crew = { cast: async (batch) => castBatch(batch) }): Promise<Trace> {
  const { shape, medium, source, receivers, rayCount: given } = job;
  const tally = new Tally(receivers.length);
  let lessons = {
    wallOdds: new Float64Array(medium.mass.length).fill(FIRST_WALL_ODDS) as Float64Array,
    usualEnergy: new Float64Array(),
  };
  let rayCount = Math.min(FIRST_BATCH_RAYS, Math.ceil((given ?? Infinity) / GROUPS));
  for (let round = 0; ; round++) {
    const batches = Array.from({ length: GROUPS }, (_, group) =>
      crew.cast({ shape, medium, source, receivers, rayCount, ...lessons, seeds: [job.seed, round, group] }),
    );
    for (const [group, batch] of (await Promise.all(batches)).entries()) tally.add(batch, group, rayCount);
    const needed = stillNeeded(job, tally);
    if (!(needed > 1)) break;
    crew.report?.(1 / needed);
    lessons = {
      wallOdds: wallOdds(tally.receivers, tally.wallHits),
      usualEnergy: tally.carried.map((energy) => (job.needsDecay ? energy / tally.rayCount : 0)),
    };
    const growth =
      given === undefined
        ? Math.max(GROWTH.least, Math.min(needed, GROWTH.most))
        : Math.min(needed, MOST_GROWTH_OF_GIVEN);
    rayCount = Math.ceil(((growth - 1) * tally.rayCount) / GROUPS - 1e-9);
  }
  const replicates = tally.replicates(job, true);
  return {
    echograms: tally.receivers.map(({ groups }) => addRows(groups).map((energy) => energy / tally.rayCount)),
    tailDirections: tally.receivers.map(
      ({ totals }) => Array.from(totals.tailVector, (value) => value / (totals.tailEnergy || 1)) as Point,
    ),
    replicates,
    rayCount: tally.rayCount,
    uncertainty: tally.uncertainty(job, replicates),
  };
}
