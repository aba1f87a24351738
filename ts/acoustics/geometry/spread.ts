// Where a batch's shapes are placed. Batches that are far apart stay separate pieces, so that an edit of one leaves the
// rays and reflections round the other as they are.
import { Transform } from "../../shared/layouts.ts";

/** The corners of the box round their origins. */
export interface Spread {
  low: number[];
  high: number[];
}

/** Chosen by hand: less leaves more pieces to trace, and more lets a farther edit be heard. */
const FARTHEST_MERGED_METRES = 200;
/** The origin is the last of a transform's columns. */
const ORIGIN = Transform.stride - 3;

export function spreadOf(transforms: Float64Array): Spread {
  const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  for (let at = ORIGIN; at < transforms.length; at += Transform.stride) {
    for (let axis = 0; axis < 3; axis++) {
      if (transforms[at + axis] < low[axis]) low[axis] = transforms[at + axis];
      if (transforms[at + axis] > high[axis]) high[axis] = transforms[at + axis];
    }
  }
  return { low, high };
}

export function areNear(some: Spread[], others: Spread[]): boolean {
  const gapOf = (a: Spread, b: Spread, axis: number) =>
    Math.max(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]);
  return some.some((a) =>
    others.some((b) => Math.max(gapOf(a, b, 0), gapOf(a, b, 1), gapOf(a, b, 2)) < FARTHEST_MERGED_METRES),
  );
}
