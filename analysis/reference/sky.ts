// The ambience at one point in one band. By reciprocity, it is the energy of rays from that point that escape upwards.
import { Vector3 } from "three";
import type { Point } from "../scenario/scenario.ts";
import { seededRandom } from "../signal/random.ts";
import { mean } from "../signal/series.ts";
import { RayTracer } from "./ray-walk.ts";
import { Surfaces } from "./surfaces.ts";
import type { Medium, TraceGeometry } from "./trace-input.ts";
import { FIRST_WALL_PROBABILITY, wallProbabilities } from "./transmission-sampling.ts";

export interface SkyJob {
  geometry: TraceGeometry;
  medium: Medium;
  listener: Point;
  seed: number;
  /** The standard error at which it ends. */
  errorDb: number;
}

export interface SkyTrace {
  /** 1 under a whole sky with no ground. */
  energy: number;
  /** Where it comes from. Its length is 0 in a diffuse field, and 1 for a beam. */
  direction: Point;
  errorDb: number;
}

/** Chosen by hand. More rays make each batch less noisy, and take longer. */
const BATCH_RAYS = 128;
/** Traced before the estimate of the error is believed. Chosen by hand: fewer may miss a small opening. */
const MIN_BATCHES = 16;
/** Past this the trace ends, and `errorDb` says how far it got. A round figure that bounds the time. */
const MAX_SEGMENTS = 10_000_000;

export function traceSky({ geometry, medium, listener, seed, errorDb: wantedDb }: SkyJob): SkyTrace {
  const surfaces = new Surfaces(geometry);
  const tracer = new RayTracer(surfaces, [medium], seededRandom(seed));
  tracer.wallProbabilities.fill(FIRST_WALL_PROBABILITY);
  const totals = { energy: 0, through: new Float64Array(medium.mass.length) };
  const [directionSum, departure] = [new Vector3(), new Vector3()];
  const batches: number[] = [];
  for (;;) {
    const before = totals.energy;
    tracer.emit(
      surfaces.local(listener),
      BATCH_RAYS,
      ({ ray, lengthMetres, travelledMetres, energy, weight, heavyWalls }) => {
        if (travelledMetres === 0) departure.copy(ray.direction);
        if (lengthMetres < Infinity || ray.direction.y <= 0) return;
        const heard = energy[0] * weight[0] * Math.exp(-medium.airPerMetre * travelledMetres);
        totals.energy += heard;
        directionSum.addScaledVector(departure, heard);
        for (const piece of heavyWalls) totals.through[piece] += heard;
      },
    );
    // Half of all directions are sky.
    batches.push((2 * (totals.energy - before)) / BATCH_RAYS);
    if (batches.length < MIN_BATCHES) continue;
    tracer.wallProbabilities = wallProbabilities([{ totals }], tracer.wallHits);
    const energy = mean(batches);
    const errorDb =
      10 * Math.log10(1 + Math.sqrt(mean(batches.map((it) => (it / energy - 1) ** 2)) / (batches.length - 1)));
    if (errorDb <= wantedDb || tracer.segmentCount > MAX_SEGMENTS)
      return { energy, direction: directionSum.divideScalar(totals.energy || 1).toArray(), errorDb };
  }
}
