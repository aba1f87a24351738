// Traces one source, in rounds of independent batches, until its echograms have converged.
import { DecayRanges, LATE_START_SECONDS, schroederCurve } from "../metrics/decay.ts";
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
  worstOf,
} from "./convergence.ts";
import { BIN_SECONDS, lateEchogram } from "./echogram.ts";
import type { TraceJob } from "./trace-input.ts";
import { FIRST_WALL_PROBABILITY, wallProbabilities } from "./transmission-sampling.ts";

export interface BandTrace {
  /** Per receiver: the reflected energy in each bin since the emission. */
  echograms: Float64Array[];
  /** Per receiver: the late reverb's mean direction. Its length is 0 in a diffuse field and 1 for a beam. */
  lateDirections: Point[];
  /** Per receiver. */
  replicates: Replicates[];
}

export interface Trace {
  bands: BandTrace[];
  rayCount: number;
  segmentCount: number;
  /** The worst over the bands. */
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
const MAX_SEGMENTS = 100_000_000;
/** Against a source 1 m away: no capture can hold a fainter sound, so no rays are spent on one. */
const AUDIBLE_ENERGY = 1e-15;
/**
 * Each round multiplies the rays so far by what seems to be needed, within these. Chosen by hand: faster growth
 * overshoots, and slower takes more rounds.
 */
const GROWTH = { least: 1.25, most: 3 };
/** An even decay is uncertain by about 6 % for each dB of its level. The rest are chosen by hand, and bias nothing. */
const THINNING = { usualPercentPerDb: 6, leastSegments: 10, most: 16, mostOfBand: 8 };
/** The end of the range that the late decay is fitted over. */
const NEEDED_DB = DecayRanges.t30[1];
const MAX_GROWTH_TO_FIXED_COUNT = 4;

/** All that the batches have found. */
class Accumulator {
  rayCount = 0;
  segmentCount = 0;
  carried: Float64Array = new Float64Array();
  wallHits: Float64Array = new Float64Array();
  /** Per band, then per receiver. */
  readonly heard;

  constructor(private readonly job: TraceJob) {
    const empty = (): Float64Array => new Float64Array();
    this.heard = job.media.map(() =>
      job.receivers.map(() => ({
        groups: Array.from({ length: JACKKNIFE_GROUPS }, empty),
        totals: { energy: 0, through: empty(), lateEnergy: 0, lateVector: empty() },
      })),
    );
  }

  add(batch: Batch, group: number, rayCount: number): void {
    this.rayCount += rayCount;
    this.segmentCount += batch.segmentCount;
    this.carried = addRows([this.carried, batch.carried]);
    this.wallHits = addRows([this.wallHits, batch.wallHits]);
    const more = batch.heard.flat();
    for (const [i, { groups, totals }] of this.heard.flat().entries()) {
      const heard = more[i];
      groups[group] = addRows([groups[group], heard.echogram]);
      totals.energy += heard.totals.energy;
      totals.lateEnergy += heard.totals.lateEnergy;
      totals.through = addRows([totals.through, heard.totals.through]);
      totals.lateVector = addRows([totals.lateVector, heard.totals.lateVector]);
    }
  }

  replicates(allFigures: boolean): Replicates[][] {
    return this.heard.map((receivers, band) =>
      receivers.map(({ groups }, i) => replicatesOf(groups, this.rayCount, this.job.direct[band][i], allFigures)),
    );
  }

  /** Per band: the path after which every receiver's late reverb has all but ended. */
  neededMetres(): number[] {
    return this.heard.map((receivers, band) => {
      const seconds = receivers.map(({ groups }, i) => {
        const direct = this.job.direct[band][i].seconds;
        const { levelsDb } = schroederCurve(lateEchogram(addRows(groups), direct), BIN_SECONDS);
        const bin = levelsDb.findIndex((level) => level < NEEDED_DB);
        return bin < 0 ? Number.POSITIVE_INFINITY : direct + LATE_START_SECONDS + bin * BIN_SECONDS;
      });
      return Math.max(...seconds) * this.job.media[band].speedMetresPerSecond;
    });
  }

  /** Per band. */
  uncertainties(replicates = this.replicates(false)): Uncertainty[] {
    return this.heard.map((receivers, band) => {
      const isAudible = (_: unknown, i: number) => receivers[i].totals.energy > AUDIBLE_ENERGY * this.rayCount;
      return uncertaintyOf(replicates[band].filter(isAudible), this.job, band);
    });
  }
}

/**
 * A band that is far surer than the worst needs fewer rays: by a little less than the square, since its error is only
 * estimated. So does one whose decay is far less sure than its level: that
 * decay rests on a few lucky starts, so it pays to start many rays and to follow few.
 */
function thinningOf(uncertainties: Uncertainty[], segmentsPerRay: number): number[] {
  const worst = shortfall(worstOf(uncertainties));
  const luck = Math.max(...uncertainties.map(({ decayPercent, levelDb }) => decayPercent / levelDb || 0));
  const ofAll = Math.min(luck / THINNING.usualPercentPerDb, segmentsPerRay / THINNING.leastSegments, THINNING.most);
  return uncertainties.map(
    (uncertainty) => Math.max(1, ofAll) * Math.min((worst / shortfall(uncertainty)) ** 1.5 || 1, THINNING.mostOfBand),
  );
}

/** How many times the rays so far it will take. */
function stillNeeded(job: TraceJob, accumulator: Accumulator, uncertainties: Uncertainty[]): number {
  if (job.rayCount !== undefined) return job.rayCount / accumulator.rayCount;
  if (uncertainties.length === 0) return MIN_SEGMENTS / accumulator.segmentCount;
  return Math.min(
    (shortfall(worstOf(uncertainties)) / job.uncertaintyScale) ** 2,
    (job.maxSegments ?? MAX_SEGMENTS) / accumulator.segmentCount,
  );
}

/** Each batch has its own seed, so the result does not depend on which thread traces it, or when. */
export async function trace(
  job: TraceJob,
  runner: BatchRunner = { run: async (batch) => traceBatch(batch) },
): Promise<Trace> {
  const { geometry, media, source, receivers, isReversed, rayCount: given } = job;
  const accumulator = new Accumulator(job);
  const solvedSeconds = job.direct[0].map(({ arrivals }) => arrivals.map(({ seconds }) => seconds));
  const splits = job.needsWindows === true || job.needsDecay.includes(true);
  let sampling: Pick<BatchJob, "wallProbabilities" | "estimate"> = {
    wallProbabilities: new Float64Array(geometry.depthMetres.length).fill(FIRST_WALL_PROBABILITY),
  };
  let rayCount = Math.min(FIRST_BATCH_RAYS, Math.ceil((given ?? Infinity) / JACKKNIFE_GROUPS));
  let segmentsPerRay = 0;
  for (let round = 0; ; round++) {
    const batches = Array.from({ length: JACKKNIFE_GROUPS }, (_, group) =>
      runner.run({
        geometry,
        media,
        source,
        receivers,
        isReversed,
        solvedSeconds,
        rayCount,
        ...sampling,
        seeds: [job.seed, round, group],
      }),
    );
    for (const [group, batch] of (await Promise.all(batches)).entries()) accumulator.add(batch, group, rayCount);
    if (round === 0) segmentsPerRay = accumulator.segmentCount / accumulator.rayCount;
    const isBelieved = given === undefined && accumulator.segmentCount >= MIN_SEGMENTS;
    const uncertainties = isBelieved ? accumulator.uncertainties() : [];
    const needed = stillNeeded(job, accumulator, uncertainties);
    if (!(needed > 1)) break;
    runner.report?.(1 / needed);
    sampling = {
      wallProbabilities: wallProbabilities(accumulator.heard.flat(), accumulator.wallHits),
      estimate: {
        meanEnergy: accumulator.carried.map((energy) => energy / accumulator.rayCount),
        splits,
        neededMetres: isBelieved ? accumulator.neededMetres() : undefined,
        thinning: thinningOf(uncertainties, segmentsPerRay),
      },
    };
    const growth =
      given === undefined
        ? Math.max(GROWTH.least, Math.min(needed, GROWTH.most))
        : Math.min(needed, MAX_GROWTH_TO_FIXED_COUNT);
    rayCount = Math.ceil(((growth - 1) * accumulator.rayCount) / JACKKNIFE_GROUPS - 1e-9);
  }
  const replicates = accumulator.replicates(true);
  return {
    bands: accumulator.heard.map((heard, band) => ({
      echograms: heard.map(({ groups }) => addRows(groups).map((energy) => energy / accumulator.rayCount)),
      lateDirections: heard.map(
        ({ totals }) => Array.from(totals.lateVector, (value) => value / (totals.lateEnergy || 1)) as Point,
      ),
      replicates: replicates[band],
    })),
    rayCount: accumulator.rayCount,
    segmentCount: accumulator.segmentCount,
    uncertainty: worstOf(accumulator.uncertainties(replicates)),
  };
}
