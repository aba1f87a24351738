// A room as solid boxes that touch and never overlap, so that no two materials claim one face.
import type { Extent, Point } from "./scenario.ts";

/** In the order in which sides claim the edges between them. y is up. */
const SIDES = [
  { face: "floor", axis: 1, end: "min" },
  { face: "ceiling", axis: 1, end: "max" },
  { face: "west", axis: 0, end: "min" },
  { face: "east", axis: 0, end: "max" },
  { face: "north", axis: 2, end: "min" },
  { face: "south", axis: 2, end: "max" },
] as const;

export type Face = (typeof SIDES)[number]["face"];

/** Thinner than this, a piece is rounding error. */
const SLIVER_METRES = 1e-6;

function withBound(extent: Extent, end: "min" | "max", axis: number, value: number): Extent {
  return { ...extent, [end]: extent[end].with(axis, value) as Point };
}

export function overlaps(a: Extent, b: Extent): boolean {
  return a.min.every(
    (_, axis) => Math.min(a.max[axis], b.max[axis]) - Math.max(a.min[axis], b.min[axis]) > SLIVER_METRES,
  );
}

export function roomSides(air: Extent, thicknessMetres: number, has: (face: Face) => boolean): Map<Face, Extent> {
  const sides = SIDES.filter(({ face }) => has(face));
  let rest = air;
  for (const { axis, end } of sides) {
    rest = withBound(rest, end, axis, air[end][axis] + (end === "min" ? -thicknessMetres : thicknessMetres));
  }
  const slabs = new Map<Face, Extent>();
  for (const { face, axis, end } of sides) {
    slabs.set(face, withBound(rest, end === "min" ? "max" : "min", axis, air[end][axis]));
    rest = withBound(rest, end, axis, air[end][axis]);
  }
  return slabs;
}

/** What is left of `solid` round a hole. */
export function cutOut(solid: Extent, hole: Extent): Extent[] {
  if (!overlaps(solid, hole)) return [solid];
  const parts: Extent[] = [];
  let rest = solid;
  for (const { axis, end } of SIDES) {
    const depth = (hole[end][axis] - rest[end][axis]) * (end === "min" ? 1 : -1);
    if (depth <= SLIVER_METRES) continue;
    parts.push(withBound(rest, end === "min" ? "max" : "min", axis, hole[end][axis]));
    rest = withBound(rest, end, axis, hole[end][axis]);
  }
  return parts;
}
