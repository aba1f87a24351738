// A hollow body that carries the listener takes its air along. So sound aboard is solved in coordinates that move with
// the body, in which its walls, its passengers and the cached rays all stand still.
import { PackedCabin, Tap, TapTable, Waypoint } from "../../shared/layouts.ts";
import type { SourcePose } from "../conditions.ts";
import type { Kernels, World } from "../kernels.ts";
import {
  apply,
  distance,
  readTransform,
  readVector,
  type Transform,
  turn,
  type Vector,
  writeVector,
} from "../math/vector.ts";
import { tapsEndOf } from "../tap-table.ts";

/** Moving pieces that enclose a point. */
interface Cabin {
  /** The one that the others are taken to move with, its group and its pose. */
  piece: number;
  body: number;
  pose: Transform;
  /** The corners of a box round them all, in the coordinates of that piece. */
  low: Vector;
  high: Vector;
}

export interface Vehicle extends Pick<Cabin, "body" | "low" | "high"> {
  /** Changes each time that the listener boards. */
  serial: number;
  /** Its coordinates are those that the world had then. */
  toWorld: Transform;
  fromWorld: Transform;
  /** From the world into the coordinates of `low` and `high`. */
  intoBox: Transform;
}

interface CabinQuery {
  point: Vector;
  /** A point that is pressed this far into a wall comes out towards that one. */
  reachMetres?: number;
  towards?: Vector;
  /** The piece that enclosed it last. It is kept while it can be, and then less enclosure will do. */
  piece?: number;
  /** Ranges of parts, in the form in which they follow a `PackedPair`. */
  ignoredParts?: Float64Array;
}

/**
 * Of the rays from a point, the share that must meet the body. A flat deck stops half at most. Chosen by hand above
 * that, with a gap for hysteresis: higher values leave out open vehicles.
 */
const MIN_SHARE = { entering: 0.65, staying: 0.55 };
/** A sound this far outside the body's box is aboard too. Chosen by hand: more takes in sounds that it passes. */
const HULL_MARGIN_METRES = 0.25;
/**
 * Godot's positions are 32-bit floats, so what stands still aboard seems to tremble. Chosen by hand, to cover their
 * rounding some kilometres from the origin: more makes slow motion jerky.
 */
const ROUNDING_METRES = 0.005;

export function findCabin(kernels: Kernels, world: World, query: CabinQuery): Cabin | undefined {
  const values = new Float64Array(PackedCabin.size);
  writeVector(values, PackedCabin.point, query.point);
  writeVector(values, PackedCabin.towards, query.towards ?? query.point);
  values[PackedCabin.reachMetres] = query.reachMetres ?? 0;
  values[PackedCabin.piece] = query.piece ?? 0;
  values[PackedCabin.minShare] = query.piece === undefined ? MIN_SHARE.entering : MIN_SHARE.staying;
  if (!kernels.findCabin(world, values, query.ignoredParts ?? new Float64Array(0))) return undefined;
  return {
    piece: values[PackedCabin.piece],
    body: values[PackedCabin.body],
    pose: readTransform(values, PackedCabin.pose),
    low: readVector(values, PackedCabin.low),
    high: readVector(values, PackedCabin.high),
  };
}

/** The point is in the world. */
export function isAboard({ intoBox, low, high }: Vehicle, point: Vector): boolean {
  const { x, y, z } = apply(intoBox, point);
  return Math.max(low.x - x, low.y - y, low.z - z, x - high.x, y - high.y, z - high.z) < HULL_MARGIN_METRES;
}

/** A point of the world in the vehicle's coordinates. `last` is where it was in them. */
export function pointAboard({ fromWorld }: Vehicle, point: Vector, last?: Vector): Vector {
  const aboard = apply(fromWorld, point);
  return last && distance(aboard, last) < ROUNDING_METRES ? last : aboard;
}

export function pointInWorld(vehicle: Vehicle | undefined, point: Vector): Vector {
  return vehicle ? apply(vehicle.toWorld, point) : point;
}

export function poseInWorld({ toWorld }: Vehicle, { position, forwards }: SourcePose): SourcePose {
  return { position: apply(toWorld, position), forwards: turn(toWorld, forwards) };
}

/** Waypoints of the world, as the vehicle lies now. Their air still stands in the world. */
export function waypointsSeenFrom({ fromWorld }: Vehicle, waypoints: Float64Array): Float64Array {
  const observation = waypoints.slice();
  for (let row = 0; row < waypoints.length; row += Waypoint.stride) {
    writeVector(observation, row + Waypoint.position, apply(fromWorld, readVector(waypoints, row + Waypoint.position)));
    writeVector(observation, row + Waypoint.velocity, turn(fromWorld, readVector(waypoints, row + Waypoint.velocity)));
  }
  return observation;
}

/** The renderer takes directions in the world. */
export function turnTableToWorld({ toWorld }: Vehicle, table: Float64Array): void {
  const turnAt = (at: number) => writeVector(table, at, turn(toWorld, readVector(table, at)));
  for (let axis = 0; axis < 3; axis++) turnAt(TapTable.reverbAxes + 3 * axis);
  for (let row = TapTable.taps, end = tapsEndOf(table); row < end; row += Tap.stride) turnAt(row + Tap.direction);
}
