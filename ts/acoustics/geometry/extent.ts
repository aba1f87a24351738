// How large some solids are, and where.

import { Transform as TransformLayout } from "../../shared/layouts.ts";
import type { Kernels, Shape } from "../kernels.ts";
import {
  add,
  apply,
  IDENTITY,
  length,
  readVector,
  scale,
  subtract,
  type Transform,
  type Vector,
  writeTransform,
} from "../math/vector.ts";
import type { Solid } from "./body.ts";

type Outline = Pick<Solid, "shape" | "transform">;

/** A box's low corner, and then its high one. */
export type Bounds = Float64Array;

export function unionOf(a: Bounds, b: Bounds): Bounds {
  return a.map((value, index) => (index < 3 ? Math.min : Math.max)(value, b[index]));
}

/** Along the axis where it is widest. */
export function gapBetween(a: Bounds, b: Bounds): number {
  return Math.max(a[0] - b[3], a[1] - b[4], a[2] - b[5], b[0] - a[3], b[1] - a[4], b[2] - a[5]);
}

/** The low and high corners of a box round the solids, in their body's space. */
function boundsOf(kernels: Kernels, solids: Outline[]): [Vector, Vector] {
  const bounds = new Float64Array([Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity]);
  const transform = new Float64Array(TransformLayout.stride);
  for (const solid of solids) {
    writeTransform(transform, 0, solid.transform);
    kernels.growBounds(solid.shape, transform, bounds);
  }
  return [readVector(bounds, 0), readVector(bounds, 3)];
}

const sizes = new WeakMap<Shape, Vector>();

/** The longest side of a placed shape's own box. It is quick for a shape that has been asked about before. */
export function lengthOf(kernels: Kernels, shape: Shape, { basis: { x, y, z } }: Transform): number {
  let size = sizes.get(shape);
  if (!size) {
    const [low, high] = boundsOf(kernels, [{ shape, transform: IDENTITY }]);
    size = subtract(high, low);
    sizes.set(shape, size);
  }
  return Math.max(size.x * length(x), size.y * length(y), size.z * length(z));
}

/** The centre of that box in the world, and the vectors from there to three of its sides. */
export function extentOf(
  kernels: Kernels,
  { solids, transform }: { solids: Outline[]; transform: Transform },
): { centre: Vector; halfAxes: Vector[]; metres: number } {
  const [low, high] = boundsOf(kernels, solids);
  const half = scale(subtract(high, low), 0.5);
  const halfAxes = (["x", "y", "z"] as const).map((axis) => scale(transform.basis[axis], half[axis]));
  return { centre: apply(transform, add(low, half)), halfAxes, metres: 2 * Math.max(...halfAxes.map(length)) };
}
