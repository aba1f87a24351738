// Moves a listener or a source that is on or just inside a surface into the open air.
import { PackedPair, Placement } from "../../shared/layouts.ts";
import type { Kernels, World } from "../kernels.ts";
import { readVector, type Vector, writeVector } from "../math/vector.ts";

/** A point in the air, near the one asked for. */
interface Place {
  point: Vector;
  /** No surface is nearer than this. */
  clearanceMetres: number;
}

interface PlaceQuery {
  point: Vector;
  /** A point exactly on a sheet goes to this point's side. */
  towards: Vector;
  /** A buried point comes out on that side too, though another be nearer. */
  keepsSide?: boolean;
  reachMetres: number;
}

/**
 * A camera that is pressed this far into a wall is heard from just outside it. Chosen by hand: with more, a buried
 * listener hears rooms that it is not in.
 */
export const LISTENER_REACH_METRES = 0.5;
/** A first guess at the room that the ignored parts need. With more of them, the source is placed twice. */
const USUAL_IGNORED_VALUES = 8;

export function place(kernels: Kernels, world: World, query: PlaceQuery): Place {
  const values = new Float64Array(Placement.size);
  writeVector(values, Placement.point, query.point);
  writeVector(values, Placement.towards, query.towards);
  values[Placement.reachMetres] = query.reachMetres;
  values[Placement.keepsSide] = Number(query.keepsSide ?? false);
  kernels.placePoint(world, values);
  return { point: readVector(values, Placement.point), clearanceMetres: values[Placement.clearance] };
}

/** A copy of the pair, whose source is on the open side of a surface near it, and not muffled by props round it. */
export function placeSource(kernels: Kernels, world: World, packedPair: Float64Array, housing: number): Float64Array {
  for (let length = PackedPair.size + USUAL_IGNORED_VALUES; ; ) {
    const placed = new Float64Array(length);
    placed.set(packedPair);
    length = kernels.placeSource(world, placed, housing);
    if (length <= placed.length) return placed.subarray(0, length);
  }
}
