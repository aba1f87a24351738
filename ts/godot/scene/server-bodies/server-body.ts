// A body that was made on the physics server, as it was when last asked. Godot reports an error for any question about
// one that has been freed, and says nothing when that happens. So the level reads this record, and never the server.
import type { FittedShape } from "../../../acoustics/geometry/shapes.ts";
import type { Pending } from "../../../acoustics/kernels.ts";
import type { Transform, Vector } from "../../../acoustics/math/vector.ts";
import { methodNamed } from "../../../bindings/class-db.ts";
import { type Node, PhysicsServer3D } from "../../../bindings/generated/godot.ts";
import type { Opaque } from "../../../bindings/values.ts";
import { levelSpace } from "../../common/level-space.ts";

export type Rid = Opaque<"RID">;

/** What one of the server's shapes is, in its own space. */
export interface ConvertedShape {
  /** Undefined where it has no surface. */
  fitted?: Pending<FittedShape>;
  hasTooManyTriangles?: boolean;
  /** A point on it or in it, and the direction in which its front lies from there. */
  sample?: { point: Vector; normal: Vector };
}

export interface ServerShape {
  ridId: string;
  converted: ConvertedShape;
  /** Into the body's space. */
  placed: Transform;
  isEnabled: boolean;
  /** The physics step since which it has not been found, while it counts as enabled. */
  missedInStep?: number;
}

export interface ServerBody {
  id: string;
  rid: Rid;
  /** What `register_body` was given, or undefined for one that was found. */
  tag: unknown;
  /** The node that it reports as its collider, and takes its material from. */
  owner?: Node;
  /** One that has never been in a space cannot be told from one that has been freed. */
  hasBeenInSpace: boolean;
  layers: number;
  shapes: ServerShape[];
  /** In the game's units, and the level's offset at that time. */
  place: { transform: Transform; offset: Vector };
}

export function idOfRid(rid: Rid): string {
  return `body ${methodNamed("get_id").call(rid)}`;
}

/** The one question that is no error for a freed body. */
export function isInSpace(rid: Rid): boolean {
  return PhysicsServer3D.body_get_direct_state(rid) !== null;
}

/** Undefined for one that has been freed. */
export function placeOnServer(rid: Rid): ServerBody["place"] | undefined {
  const transform = PhysicsServer3D.body_get_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM) as Transform | null;
  return transform ? { transform, offset: levelSpace.offset } : undefined;
}

/** Into the level's metres. */
export function transformOfPlace({ transform, offset }: ServerBody["place"], unitsPerMetre: number): Transform {
  const origin = levelSpace.carried(transform.origin, offset);
  return levelSpace.transformOf({ basis: transform.basis, origin }, unitsPerMetre);
}
