// How much of the sky a point can see.
import type { Kernels, World } from "./kernels.ts";
import { type Vector, writeVector } from "./vector.ts";

const RAYS = 48;
const SKY_METRES = 200;
/** Rays start this high, so that a point on the ground is not under it. */
const LIFT_METRES = 0.1;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Evenly over the upper half of the sphere. */
const FAN = Array.from({ length: RAYS }, (_, ray) => {
  const y = (ray + 0.5) / RAYS;
  const across = Math.sqrt(1 - y * y);
  return [across * Math.cos(ray * GOLDEN_ANGLE), y, across * Math.sin(ray * GOLDEN_ANGLE)];
});

/** 0 indoors, and 1 on open ground. */
export function opennessAt(kernels: Kernels, world: World, point: Vector): number {
  const ends = new Float64Array(6);
  writeVector(ends, 0, point);
  ends[1] += LIFT_METRES;
  let open = 0;
  for (const direction of FAN) {
    for (let axis = 0; axis < 3; axis++) ends[3 + axis] = ends[axis] + SKY_METRES * direction[axis];
    if (kernels.castRay(world, ends, 0) < 0) open++;
  }
  return open / RAYS;
}
