// Tells furniture from building, by size and by what it touches.

import type { Kernels, World } from "../kernels.ts";
import { add, scale, unit, type Vector, writeVector } from "../math/vector.ts";
import type { Body } from "./body.ts";
import { extentOf } from "./extent.ts";

const LARGEST_METRES = 2.5;
const TOUCH_METRES = 0.05;
/** The cosine within which a side faces down. */
const DOWNWARDS = 0.7;

/** Small, standing on something, and not wedged between two things as a piece of wall is. */
export function looksLikeFurniture(kernels: Kernels, world: World, body: Body): boolean {
  const { centre, reaches, metres } = extentOf(kernels, body);
  if (metres > LARGEST_METRES) return false;
  const ends = new Float64Array(6);
  const touches = (reach: Vector) => {
    writeVector(ends, 0, centre);
    writeVector(ends, 3, add(add(centre, reach), scale(unit(reach), TOUCH_METRES)));
    return kernels.castRay(world, ends, body.group) >= 0;
  };
  const sides = reaches.map((reach) => [reach, scale(reach, -1)].filter(touches));
  return sides.every((touching) => touching.length < 2) && sides.flat().some((reach) => unit(reach).y < -DOWNWARDS);
}
