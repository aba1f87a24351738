// How much of the sky a point can see.
import { Sighting } from "../../shared/layouts.ts";
import type { Kernels, Space } from "../kernels.ts";
import type { Vector } from "../math/vector.ts";

const RAYS = 48;
const SKY_METRES = 200;
/** Rays start this high, so that a point on the ground is not under it. */
export const LIFT_METRES = 0.1;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Evenly over the upper half of the sphere. */
const FAN = Float64Array.from(
  Array.from({ length: RAYS }, (_, ray) => {
    const y = (ray + 0.5) / RAYS;
    const across = Math.sqrt(1 - y * y);
    return [across * Math.cos(ray * GOLDEN_ANGLE), y, across * Math.sin(ray * GOLDEN_ANGLE)];
  }).flat(),
  (part) => SKY_METRES * part,
);

/** 0 indoors, and 1 on open ground. */
export function opennessAt(kernels: Kernels, space: Space, { x, y, z }: Vector): number {
  const sighting = new Float64Array(Sighting.size);
  for (const at of [Sighting.from, Sighting.offset]) sighting.set([x, y + LIFT_METRES, z], at);
  return kernels.countClear(space, sighting, FAN) / RAYS;
}
