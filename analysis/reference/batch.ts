// One batch of a source's rays: the unit of work that a thread is given.
import type { Vector3 } from "three";
import { seededRandom } from "../signal/random.ts";
import { Detector, type Sphere, sphereAt, type Totals } from "./detector.ts";
import { Walker } from "./ray-walk.ts";
import { Surfaces } from "./surfaces.ts";
import type { TraceJob } from "./trace-input.ts";

export interface BatchJob extends Pick<TraceJob, "shape" | "medium" | "source" | "receivers"> {
  seeds: number[];
  rayCount: number;
  /** What earlier batches have taught. See `Walker`. */
  wallOdds: Float64Array;
  usualEnergy: Float64Array;
}

export interface Batch {
  /** Per receiver. */
  heard: { echogram: Float64Array; totals: Totals }[];
  wallHits: Float64Array;
  carried: Float64Array;
  legCount: number;
}

/** Batches come in runs that share a shape, and a large one takes seconds to prepare. */
let prepared: { surfaces: Surfaces; spheres: Map<string, Sphere> } | undefined;

export function castBatch(job: BatchJob): Batch {
  const { shape, medium } = job;
  if (prepared?.surfaces.shape.digest !== shape.digest)
    prepared = { surfaces: new Surfaces(shape), spheres: new Map() };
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
  const walker = new Walker(surfaces, medium, random);
  walker.wallOdds = job.wallOdds;
  walker.usualEnergy = job.usualEnergy;
  walker.emit(origin, job.rayCount, (leg) => {
    // The direct sound is known exactly.
    if (leg.bounces === 0) return;
    for (const detector of detectors) if (detector.isOnLineOf(leg.ray)) detector.collect(leg);
  });
  return {
    heard: detectors.map(({ echogram, totals }) => ({ echogram: Float64Array.from(echogram), totals })),
    wallHits: walker.wallHits,
    carried: walker.carried(),
    legCount: walker.legCount,
  };
}
