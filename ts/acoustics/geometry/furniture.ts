// Tells furniture from parts of a building, by its size and by what it touches.

import type { Kernels, World } from "../kernels.ts";
import { add, scale, unit, type Vector, writeVector } from "../math/vector.ts";
import type { Body } from "./body.ts";
import { extentOf } from "./extent.ts";

/** Chosen by hand: about a wardrobe or a sofa. More takes pieces of wall for furniture. */
const LARGEST_METRES = 2.5;
/**
 * The widest gap that counts as touching. Chosen by hand: less misses what floats a little, and more sees neighbours as
 * wedging it.
 */
const TOUCH_METRES = 0.05;
/** A side within about 45° of straight down is an underside. */
const DOWNWARDS_COSINE = 0.7;

/** Small, standing on something, and not wedged between two things as a piece of wall is. */
export function looksLikeFurniture(kernels: Kernels, world: World, body: Body): boolean {
  const { centre, halfAxes, metres } = extentOf(kernels, body);
  if (metres > LARGEST_METRES) return false;
  const ends = new Float64Array(6);
  const touches = (reach: Vector) => {
    writeVector(ends, 0, centre);
    writeVector(ends, 3, add(add(centre, reach), scale(unit(reach), TOUCH_METRES)));
    return kernels.castRay(world, ends, body.group) >= 0;
  };
  const sides = halfAxes.map((reach) => [reach, scale(reach, -1)].filter(touches));
  return (
    sides.every((touching) => touching.length < 2) && sides.flat().some((reach) => unit(reach).y < -DOWNWARDS_COSINE)
  );
}
