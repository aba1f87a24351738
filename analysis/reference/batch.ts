// One batch of a source's rays: the unit of work that a thread is given.
import type { Vector3 } from "three";
import { seededRandom } from "../signal/random.ts";
import { Detector, type ReceiverSphere, type ReceiverTotals, sphereAt } from "./detector.ts";
import { RayTracer } from "./ray-walk.ts";
import { Surfaces } from "./surfaces.ts";
import type { TraceJob } from "./trace-input.ts";

export interface BatchJob extends Pick<TraceJob, "geometry" | "medium" | "source" | "receivers"> {
  seeds: number[];
  rayCount: number;
  /** Importance sampling, estimated from earlier batches. See `RayTracer`. */
  wallProbabilities: Float64Array;
  meanEnergy: Float64Array;
}

export interface Batch {
  /** Per receiver. */
  heard: { echogram: Float64Array; totals: ReceiverTotals }[];
  wallHits: Float64Array;
  carried: Float64Array;
  segmentCount: number;
}

/** Kept between batches, because a large geometry takes seconds to prepare. */
let prepared: { surfaces: Surfaces; spheres: Map<string, ReceiverSphere> } | undefined;

export function traceBatch(job: BatchJob): Batch {
  const { geometry, medium } = job;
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
  const origin = surfaces.local(job.source);
  const detectors = job.receivers.map(
    (receiver) => new Detector({ surfaces, medium, origin }, sphereOf(surfaces.local(receiver)), random),
  );
  const tracer = new RayTracer(surfaces, medium, random);
  tracer.wallProbabilities = job.wallProbabilities;
  tracer.meanEnergy = job.meanEnergy;
  tracer.emit(origin, job.rayCount, (segment) => {
    // The direct sound is known exactly.
    if (segment.bounces === 0) return;
    for (const detector of detectors) if (detector.isOnLineOf(segment.ray)) detector.collect(segment);
  });
  return {
    heard: detectors.map(({ echogram, totals }) => ({ echogram: Float64Array.from(echogram), totals })),
    wallHits: tracer.wallHits,
    carried: tracer.carried(),
    segmentCount: tracer.segmentCount,
  };
}
