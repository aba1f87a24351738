// Tells furniture from building, by size and by what it touches.
import { Transform as TransformLayout } from "../shared/layouts.ts";
import type { Body, Solid } from "./body.ts";
import type { Kernels, World } from "./kernels.ts";
import {
  add,
  apply,
  length,
  readVector,
  scale,
  subtract,
  type Transform,
  unit,
  type Vector,
  writeTransform,
  writeVector,
} from "./vector.ts";

type Outline = Pick<Solid, "shape" | "transform">;

const LARGEST_METRES = 2.5;
const TOUCH_METRES = 0.05;
/** The cosine within which a side faces down. */
const DOWNWARDS = 0.7;

/** The low and high corners of a box round the solids, in their body's space. */
export function boundsOf(kernels: Kernels, solids: Outline[]): [Vector, Vector] {
  const bounds = new Float64Array([Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity]);
  const transform = new Float64Array(TransformLayout.stride);
  for (const solid of solids) {
    writeTransform(transform, 0, solid.transform);
    kernels.growBounds(solid.shape, transform, bounds);
  }
  return [readVector(bounds, 0), readVector(bounds, 3)];
}

/** The centre of that box in the world, and the vectors from there to three of its sides. */
export function extentOf(
  kernels: Kernels,
  { solids, transform }: { solids: Outline[]; transform: Transform },
): { centre: Vector; reaches: Vector[]; metres: number } {
  const [low, high] = boundsOf(kernels, solids);
  const half = scale(subtract(high, low), 0.5);
  const reaches = (["x", "y", "z"] as const).map((axis) => scale(transform.basis[axis], half[axis]));
  return { centre: apply(transform, add(low, half)), reaches, metres: 2 * Math.max(...reaches.map(length)) };
}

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
