// Traces one source in one band until its echograms have converged.
import type { Point } from "../scenario/scenario.ts";
import { seededRandom } from "../signal/random.ts";
import { addRows } from "../signal/series.ts";
import { shortfall, type Uncertainty, uncertaintyOf } from "./convergence.ts";
import { Detector } from "./detector.ts";
import { edgesOf } from "./edges.ts";
import type { TraceJob } from "./stage.ts";
import { Surfaces } from "./surfaces.ts";
import { Walker } from "./walk.ts";
import { FIRST_WALL_ODDS, wallOdds } from "./wall-odds.ts";

export interface Trace {
  /** Per receiver: the reflected energy in each bin since the emission. */
  echograms: Float64Array[];
  /** Per receiver: the mean direction that the tail comes from. Its length is 0 in a diffuse field and 1 for a beam. */
  tailDirections: Point[];
  rayCount: number;
  uncertainty: Uncertainty;
}

const GROUPS = 32;
const FIRST_BATCH_RAYS = 32;
/** Enough that a rare way in is likely to be found before the estimate of the error is believed. */
const MIN_LEGS = 200_000;
/** Past this the trace ends unconverged, and its uncertainty says so. */
const MAX_LEGS = 30_000_000;
/** Against a source 1 m away: no capture can hold a fainter sound, so no rays are spent on one. */
const AUDIBLE_ENERGY = 1e-15;
/** Each round adds this share of the rays so far. */
const GROWTH = 0.3;

export function trace(job: TraceJob): Trace {
  const { shape, medium, source, receivers, needsDecay, seed } = job;
  const random = seededRandom(seed);
  const surfaces = new Surfaces(shape);
  const walker = new Walker(surfaces, medium, random);
  const origin = surfaces.local(source);
  const centres = receivers.map((receiver) => surfaces.local(receiver));
  const directSeconds = centres.map((centre) => centre.distanceTo(origin) / medium.speedMetresPerSecond);
  const space = { surfaces, edges: edgesOf(surfaces), medium };
  const detectors = centres.map((centre, i) => new Detector(space, centre, directSeconds[i], random));
  walker.wallOdds.fill(FIRST_WALL_ODDS);
  const groups = receivers.map(() => Array.from({ length: GROUPS }, (): number[] => []));
  let rayCount = 0;
  for (;;) {
    const batchRays = Math.max(FIRST_BATCH_RAYS, Math.ceil((GROWTH * rayCount) / GROUPS));
    for (let group = 0; group < GROUPS; group++) {
      walker.emit(origin, batchRays, (leg) => {
        // The direct sound is known exactly.
        if (leg.bounces === 0) return;
        for (let i = 0; i < detectors.length; i++) {
          if (detectors[i].isOnLineOf(leg.ray)) detectors[i].collect(leg, groups[i][group]);
        }
      });
    }
    rayCount += GROUPS * batchRays;
    walker.wallOdds = wallOdds(detectors, walker.wallHits);
    if (needsDecay) walker.splitStrongRays();
    if (walker.legCount < MIN_LEGS) continue;
    const isAudible = (_: unknown, i: number) => detectors[i].totals.energy > AUDIBLE_ENERGY * rayCount;
    const uncertainty = uncertaintyOf(groups.filter(isAudible), directSeconds.filter(isAudible), job);
    if (shortfall(uncertainty) <= job.roughness || walker.legCount > MAX_LEGS) {
      return {
        echograms: groups.map((rows) => addRows(rows).map((energy) => energy / rayCount)),
        tailDirections: detectors.map(({ totals }) => totals.tailVector.divideScalar(totals.tailEnergy || 1).toArray()),
        rayCount,
        uncertainty,
      };
    }
  }
}
