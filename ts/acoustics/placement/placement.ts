import { Pair, Placement } from "../../shared/layouts.ts";
import type { Kernels, World } from "../kernels.ts";
import { readVector, type Vector, writeVector } from "../math/vector.ts";

/** A point in the air, near the one asked for. */
export interface Place {
  point: Vector;
  /** No surface is nearer than this. */
  clearanceMetres: number;
}

export interface PlaceQuery {
  point: Vector;
  /** A point exactly on a sheet goes to this point's side. */
  towards: Vector;
  /** A buried point comes out on that side too, though another be nearer. */
  keepsSide?: boolean;
  reachMetres: number;
}

/** A camera pressed this far into a wall is heard from just outside it. */
export const LISTENER_REACH_METRES = 0.5;
const USUAL_IGNORED_VALUES = 8;

export function place(kernels: Kernels, world: World, query: PlaceQuery): Place {
  const values = new Float64Array(Placement.size);
  writeVector(values, Placement.point, query.point);
  writeVector(values, Placement.towards, query.towards);
  values[Placement.reach] = query.reachMetres;
  values[Placement.keepsSide] = Number(query.keepsSide ?? false);
  kernels.placePoint(world, values);
  return { point: readVector(values, Placement.point), clearanceMetres: values[Placement.clearance] };
}

/** A copy of the pair, whose source is on the open side of a surface near it, and not muffled by props round it. */
export function placeSource(kernels: Kernels, world: World, pair: Float64Array, housing: number): Float64Array {
  for (let length = Pair.size + USUAL_IGNORED_VALUES; ; ) {
    const placed = new Float64Array(length);
    placed.set(pair);
    length = kernels.placeSource(world, placed, housing);
    if (length <= placed.length) return placed.subarray(0, length);
  }
}
