import { Placement } from "../shared/layouts.ts";
import type { Kernels, World } from "./kernels.ts";
import { readVector, type Vector, writeVector } from "./vector.ts";

/** A point in the air, near the one asked for. */
export interface Place {
  point: Vector;
  /** No surface is nearer than this. */
  clearanceMetres: number;
  /** The body whose solid still holds it, or 0. */
  buriedIn: number;
}

export interface PlaceQuery {
  point: Vector;
  /** A point exactly on a sheet goes to this point's side. */
  towards: Vector;
  /** A buried point comes out on that side too, though another be nearer. */
  keepsSide?: boolean;
  reachMetres: number;
  ignoredBody: number;
}

export function place(kernels: Kernels, world: World, query: PlaceQuery): Place {
  const values = new Float64Array(Placement.size);
  writeVector(values, Placement.point, query.point);
  writeVector(values, Placement.towards, query.towards);
  values[Placement.reach] = query.reachMetres;
  values[Placement.ignoredBody] = query.ignoredBody;
  values[Placement.keepsSide] = Number(query.keepsSide ?? false);
  kernels.placePoint(world, values);
  return {
    point: readVector(values, Placement.point),
    clearanceMetres: values[Placement.clearance],
    buriedIn: values[Placement.buriedIn],
  };
}
