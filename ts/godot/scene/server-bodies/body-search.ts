// Lists the bodies in a cube of the physics' space, a few at a time. The server has no list of its bodies, and one query
// of a whole level gives a hit for each triangle. So each body that has been seen is left out of the next query.
import { distance, IDENTITY, type Vector, vector } from "../../../acoustics/math/vector.ts";
import { methodNamed } from "../../../bindings/class-db.ts";
import {
  BoxShape3D,
  CollisionObject3D,
  type PhysicsDirectSpaceState3D,
  PhysicsShapeQueryParameters3D,
  SoftBody3D,
} from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import { levelSpace } from "../../common/level-space.ts";
import { idOfRid, isInSpace, type Rid } from "./server-body.ts";

/** Half of the cube's side, at first. Chosen by hand, as a room and its neighbours. */
export const LEAST_REACH_METRES = 16;
/**
 * The cube doubles for as long as it holds fewer bodies than this. Chosen by hand: each makes every query a little
 * slower, and with fewer a far body is found only when the listener has come nearer.
 */
const MAX_BODIES = 400;
/** Chosen by hand: each hit takes up to 0.02 ms, and fewer take more queries. */
const HITS_PER_QUERY = 8;
/**
 * For each body that is found, so many of those seen earlier are asked whether they are still there. With two, the list
 * holds at most about as many freed bodies as living ones.
 */
const CHECKED_PER_FOUND = 2;

export interface SeenBody {
  id: string;
  rid: Rid;
  /** The object that it reports as its own. */
  collider: unknown;
}

/** Asking the server makes it an object for each body, and it cannot tell of a soft one. So a body's node is asked if it can be. */
function presenceOf(rid: Rid, collider: unknown): () => boolean {
  const isOwn =
    SoftBody3D.is(collider) || (CollisionObject3D.is(collider) && idOfRid(collider.get_rid()) === idOfRid(rid));
  if (isOwn) return () => native.isAlive(collider);
  return isInSpace(rid) ? () => isInSpace(rid) : () => true;
}

export class BodySearch {
  /** In metres. */
  reach = LEAST_REACH_METRES;
  private readonly cube = BoxShape3D.make();
  private readonly query = PhysicsShapeQueryParameters3D.make();
  /** As Godot holds it, so that it is not converted for each query. */
  private readonly excluded = native.readOpaque(this.query, "exclude");
  /** Those that have gone unchecked for longest come first. */
  private readonly seen = new Map<string, { rid: Rid; isThere(): boolean }>();
  private side = 0;
  /** Where it began with an empty list, and the most that it may reach until it has moved on from there. */
  private start?: { centre: Vector; mostReach: number };
  private isNewReach = false;

  constructor(private readonly mostReach: number) {
    this.query.set_shape(this.cube);
  }

  restart(): void {
    methodNamed("clear").call(this.excluded);
    this.query.set("exclude", this.excluded);
    this.seen.clear();
    this.start = undefined;
    this.reach = LEAST_REACH_METRES;
  }

  /** So that it is seen again. */
  forget({ id, rid }: Pick<SeenBody, "id" | "rid">): void {
    if (!this.seen.delete(id)) return;
    methodNamed("erase").call(this.excluded, rid);
    this.query.set("exclude", this.excluded);
  }

  /** It reaches half as far, until it has moved on. */
  drawBack(): void {
    this.isNewReach = false;
    this.reach = Math.max(this.reach / 2, LEAST_REACH_METRES);
    if (this.start) this.start.mostReach = this.reach;
  }

  /** One query, round a point in the level's metres. Undefined once all within its greatest reach have been seen. */
  next(
    space: PhysicsDirectSpaceState3D,
    centre: Vector,
    unitsPerMetre: number,
    layers: number,
  ): SeenBody[] | undefined {
    const { query, seen } = this;
    if (this.start && distance(centre, this.start.centre) > this.reach / 2) {
      if (seen.size >= MAX_BODIES) this.restart();
      this.start = undefined;
    }
    this.start ??= { centre, mostReach: this.mostReach };
    const side = 2 * this.reach * unitsPerMetre;
    if (side !== this.side) this.cube.set_size(vector(side, side, side));
    this.side = side;
    query.set_transform({ basis: IDENTITY.basis, origin: levelSpace.pointInGame(centre, unitsPerMetre) });
    query.set_collision_mask(layers);
    const found: SeenBody[] = [];
    for (const { rid, collider } of space.intersect_shape(query, HITS_PER_QUERY)) {
      const id = idOfRid(rid as Rid);
      if (seen.has(id)) continue;
      this.forgetGone();
      seen.set(id, { rid: rid as Rid, isThere: presenceOf(rid as Rid, collider) });
      methodNamed("push_back").call(this.excluded, rid);
      found.push({ id, rid: rid as Rid, collider });
    }
    if (found.length > 0) {
      query.set("exclude", this.excluded);
      if (this.isNewReach && seen.size >= MAX_BODIES) this.drawBack();
      return found;
    }
    this.isNewReach = seen.size < MAX_BODIES && this.reach < this.start.mostReach;
    if (this.isNewReach) this.reach *= 2;
    return this.isNewReach ? found : undefined;
  }

  /** Nothing signals that a body has been freed, and a game may make debris round a listener who never moves on. */
  private forgetGone(): void {
    const { seen } = this;
    let unchecked = Math.min(CHECKED_PER_FOUND, seen.size);
    for (const [id, body] of seen) {
      seen.delete(id);
      if (body.isThere()) seen.set(id, body);
      else methodNamed("erase").call(this.excluded, body.rid);
      if (--unchecked === 0) return;
    }
  }
}
