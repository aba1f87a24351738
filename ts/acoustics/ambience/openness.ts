// How much of the sky a point can see. Its fan is fixed, so one measurement anywhere is steady. The sky fan and the
// probe get their openness free from their own random rays, but only where those start.
import { SightLines } from "../../shared/layouts.ts";
import type { Kernels, RayCaster } from "../kernels.ts";
import type { Vector } from "../math/vector.ts";

/** Chosen by hand. More give finer steps, and cost a ray cast each. */
const RAYS = 48;
/** A ray that gets this far has reached the sky. Chosen by hand: with less, a very high roof counts as open. */
const SKY_METRES = 200;
/** Rays start this high, so that a point on the ground is not under it. Chosen by hand: more can start above a low roof. */
export const LIFT_METRES = 0.1;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Spread evenly over the upper hemisphere. */
const FAN = Float64Array.from(
  Array.from({ length: RAYS }, (_, ray) => {
    const y = (ray + 0.5) / RAYS;
    const across = Math.sqrt(1 - y * y);
    return [across * Math.cos(ray * GOLDEN_ANGLE), y, across * Math.sin(ray * GOLDEN_ANGLE)];
  }).flat(),
  (part) => SKY_METRES * part,
);

/** 0 indoors, and 1 on open ground. */
export function opennessAt(kernels: Kernels, rayCaster: RayCaster, { x, y, z }: Vector): number {
  const rays = new Float64Array(SightLines.size);
  for (const at of [SightLines.from, SightLines.offset]) rays.set([x, y + LIFT_METRES, z], at);
  return kernels.countClear(rayCaster, rays, FAN) / RAYS;
}
