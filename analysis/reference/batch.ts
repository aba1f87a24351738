// One batch of a source's rays: the unit of work that a thread is given.
import type { Vector3 } from "three";
import { seededRandom } from "../signal/random.ts";
import { Detector, RAIN_BOUNCES, type ReceiverSphere, type ReceiverTotals, sphereAt } from "./detector.ts";
import { BIN_SECONDS } from "./echogram.ts";
import { RayTracer } from "./ray-walk.ts";
import { Surfaces } from "./surfaces.ts";
import type { Medium, TraceJob } from "./trace-input.ts";
import { type EnergyEstimate, MAX_SECONDS } from "./weight-window.ts";

export interface BatchJob extends Pick<TraceJob, "geometry" | "media" | "source" | "receivers" | "isReversed"> {
  /** Per receiver: when the paths arrive that are solved, and not sampled. */
  solvedSeconds: number[][];
  seeds: number[];
  rayCount: number;
  /** Importance sampling, estimated from earlier batches. See `RayTracer`. */
  wallProbabilities: Float64Array;
  estimate?: EnergyEstimate;
}

export interface Batch {
  /** Per band, then per receiver. */
  heard: { echogram: Float64Array; totals: ReceiverTotals }[][];
  wallHits: Float64Array;
  carried: Float64Array;
  segmentCount: number;
}

/** In a sphere, the mean chord is this many times the distance from the centre to the wall. */
const SEGMENT_PER_SURROUNDINGS = 4 / 3;

/** Kept between batches, because a large geometry takes seconds to prepare. */
let prepared: { surfaces: Surfaces; spheres: Map<string, ReceiverSphere> } | undefined;
let air: { key: string; shares: Float64Array } | undefined;

/** In the middle of each bin. */
function airSharesOf(media: Medium[]): Float64Array {
  const perBin = media.map(({ airPerMetre, speedMetresPerSecond }) => airPerMetre * speedMetresPerSecond * BIN_SECONDS);
  if (air?.key !== perBin.join()) {
    const shares = new Float64Array(Math.round(MAX_SECONDS / BIN_SECONDS) * media.length).map((_, i) =>
      Math.exp(-perBin[i % media.length] * (Math.floor(i / media.length) + 0.5)),
    );
    air = { key: perBin.join(), shares };
  }
  return air.shares;
}

export function traceBatch(job: BatchJob): Batch {
  const { geometry, media, isReversed } = job;
  if (prepared?.surfaces.geometry.digest !== geometry.digest)
    prepared = { surfaces: new Surfaces(geometry), spheres: new Map() };
  const { surfaces, spheres } = prepared;
  const sphereOf = (centre: Vector3) => {
    const key = centre.toArray().join();
    const sphere = spheres.get(key) ?? sphereAt(surfaces, centre);
    spheres.set(key, sphere);
    return sphere;
  };
  const random = seededRandom(...job.seeds);
  const emission = { surfaces, media, airShares: airSharesOf(media), origin: surfaces.local(job.source), isReversed };
  const detectors = job.receivers.map(
    (receiver, i) => new Detector(emission, sphereOf(surfaces.local(receiver)), random, job.solvedSeconds[i]),
  );
  const usualSegmentMetres = SEGMENT_PER_SURROUNDINGS * sphereOf(emission.origin).surroundingsMetres;
  const tracer = new RayTracer(surfaces, media, random, job.estimate && { ...job.estimate, usualSegmentMetres });
  tracer.wallProbabilities = job.wallProbabilities;
  tracer.onBounce = (segment, normal, scattered) => {
    if (segment.bounces > RAIN_BOUNCES) return;
    for (const detector of detectors) detector.collectRain(segment, normal, scattered);
  };
  tracer.emit(emission.origin, job.rayCount, (segment) => {
    // The direct sound is known exactly.
    if (segment.bounces === 0) return;
    for (const detector of detectors) if (detector.isOnLineOf(segment.ray)) detector.collect(segment);
  });
  return {
    heard: media.map((_, band) => detectors.map((it) => ({ echogram: it.echogram(band), totals: it.totals[band] }))),
    wallHits: tracer.wallHits,
    carried: tracer.carried(),
    segmentCount: tracer.segmentCount,
  };
}
