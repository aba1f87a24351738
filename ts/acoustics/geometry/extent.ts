// How large some solids are, and where.
import { Transform as TransformLayout } from "../../shared/layouts.ts";
import type { Kernels } from "../kernels.ts";
import {
  add,
  apply,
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
