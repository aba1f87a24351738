// Notices when a game shifts its origin, and moves the level's coordinates along, so that nothing moves in them.

import {
  add,
  displacement,
  distance,
  length,
  STILL_METRES,
  scale,
  subtract,
  type Transform,
  type Vector,
  ZERO,
} from "../../acoustics/math/vector.ts";
import { ChangeWatch } from "../../bindings/change-watch.ts";
import { Engine, type Node3D } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { levelSpace } from "../common/level-space.ts";
import { isInTree } from "../common/nodes.ts";
import type { ColliderEntry } from "./collider-entry.ts";
import { transformOf } from "./readers/read-colliders.ts";
import { isInSpace, placeOnServer, transformOfPlace } from "./server-bodies/server-body.ts";
import { type Move, SMALLEST_JUMP_METRES, shiftOf } from "./shift-vote.ts";

/** Static bodies that are asked. Chosen by hand: each costs microseconds, in each frame of a level that keeps moving. */
const SAMPLE_SIZE = 16;
/** Chosen by hand: each is followed in every frame, and fewer are sooner outvoted by sounds that jump. */
const MAX_WITNESSES = 3;
/** A share of a move that may be rounding. It allows for floats of eight times the move's length. */
const ROUNDING = 5e-7;
/** A node that the physics moves follows its body a step late, and that step may be in the next frame. */
const LAGGING_STEPS = 3;
/** Meshes drop what lies twice as far out. Here the coordinates start again from the game's, which is heard. */
const FARTHEST_OFFSET_METRES = 5e6;

/** At the end of the last frame, in the level's metres. */
interface Track {
  node: Node3D;
  position: Vector;
  /** Its move in that frame. */
  step: Vector;
}

const placeOf = (node?: Node3D) => node && { node, reach: 0, isPlaceWatched: true };

export class OriginShifts {
  unitsPerMetre = 1;
  /** The static entries that are at rest. */
  private readonly anchors: ColliderEntry[] = [];
  /** A shift shows in one of the two, and they cost little to ask. */
  private readonly signs = new ChangeWatch<"listener" | "anchor">();
  private watchedAnchor?: Node3D;
  private listenerId?: InstanceId;
  private listener?: Track;
  private witnesses: Track[] = [];
  private last?: { by: Vector; physicsFrame: number };

  constructor(private readonly canAskPhysics: () => boolean) {}

  /** Whether something may still lag behind a jump. */
  get isRecent(): boolean {
    if (this.last && Engine.get_physics_frames() > this.last.physicsFrame + LAGGING_STEPS) this.last = undefined;
    return this.last !== undefined;
  }

  setAnchor(entry: ColliderEntry, isAnchor: boolean): void {
    const { anchors } = this;
    if (isAnchor === entry.anchorIndex >= 0) return;
    if (isAnchor) {
      entry.anchorIndex = anchors.push(entry) - 1;
      return;
    }
    const moved = anchors.pop() as ColliderEntry;
    if (moved !== entry) anchors[entry.anchorIndex] = moved;
    moved.anchorIndex = entry.anchorIndex;
    entry.anchorIndex = -1;
  }

  /** Call it before a position of the game's is used. */
  follow(): void {
    const signs = this.signs.poll();
    if (signs.length === 0) return;
    const { listener, unitsPerMetre } = this;
    const listenerBy = listener && isInTree(listener.node) ? this.moveOf(listener) : undefined;
    if (!signs.includes("anchor") && length(listenerBy ?? ZERO) < SMALLEST_JUMP_METRES / 2) return;
    const by = shiftOf(this.anchors.length > 0 ? this.movesOfAnchors() : this.movesOfWitnesses(), listenerBy);
    if (!by) return;
    levelSpace.shift(scale(by, unitsPerMetre));
    if (length(levelSpace.offset) > FARTHEST_OFFSET_METRES * unitsPerMetre) levelSpace.shift(levelSpace.offset);
    if (length(by) >= SMALLEST_JUMP_METRES) this.last = { by, physicsFrame: Engine.get_physics_frames() };
    this.signs.poll();
  }

  /** Whether something that has moved between two points of the level has only yet to follow the last shift. */
  isLagging(from: Vector, to: Vector): boolean {
    const by = this.last?.by ?? ZERO;
    return this.isRecent && distance(add(to, by), from) < length(by) / 2;
  }

  /** With nothing static, the `witnesses` stand for the level. They must not move with the listener. */
  endFrame(listener: Node3D | undefined, witnesses: Iterable<Node3D>): void {
    const anchor = this.anchors[0]?.node;
    if (anchor !== this.watchedAnchor) this.signs.set("anchor", [], placeOf(anchor));
    this.watchedAnchor = anchor;
    if (listener?.get_instance_id() !== this.listenerId) this.signs.set("listener", [], placeOf(listener));
    this.listenerId = listener?.get_instance_id();
    this.listener = listener && this.trackOf(listener, undefined);
    const before = this.witnesses;
    this.witnesses = [];
    for (const node of this.anchors.length === 0 && listener ? witnesses : []) {
      const last = before.find((track) => track.node === node);
      if (this.witnesses.push(this.trackOf(node, last)) === MAX_WITNESSES) break;
    }
  }

  private trackOf(node: Node3D, last: Track | undefined): Track {
    const position = levelSpace.pointOf(node.get_global_position(), this.unitsPerMetre);
    return { node, position, step: last ? subtract(position, last.position) : ZERO };
  }

  private moveOf({ node, position }: Track): Vector {
    return subtract(levelSpace.pointOf(node.get_global_position(), this.unitsPerMetre), position);
  }

  private presentTransformOf(entry: ColliderEntry): Transform | undefined {
    const rid = entry.serverBody?.rid;
    if (!rid) return transformOf(entry, this.unitsPerMetre);
    const place = this.canAskPhysics() && isInSpace(rid) ? placeOnServer(rid) : undefined;
    return place && transformOfPlace(place, this.unitsPerMetre);
  }

  private movesOfAnchors(): Move[] {
    const { anchors, unitsPerMetre } = this;
    const count = Math.min(anchors.length, SAMPLE_SIZE);
    const moves: Move[] = [];
    for (let index = 0; index < count; index++) {
      const entry = anchors[Math.floor((index * anchors.length) / count)];
      const [before, now] = [entry.transform, this.presentTransformOf(entry)];
      if (!before || !now) continue;
      const by = subtract(now.origin, before.origin);
      const isTurned = displacement({ ...now, origin: before.origin }, before, 1) >= STILL_METRES;
      const rounding =
        ROUNDING * (length(by) + length(levelSpace.pointInGame(now.origin, unitsPerMetre)) / unitsPerMetre);
      const toleranceMetres = STILL_METRES + rounding + levelSpace.roundingAt(now.origin, unitsPerMetre);
      moves.push({ by: isTurned ? ZERO : by, toleranceMetres });
    }
    return moves;
  }

  /** Each is taken to have gone on as it went, and may have stopped or doubled its pace. */
  private movesOfWitnesses(): Move[] {
    return this.witnesses
      .filter(({ node }) => isInTree(node))
      .map((track) => {
        const by = subtract(this.moveOf(track), track.step);
        return { by, toleranceMetres: STILL_METRES + ROUNDING * length(by) + length(track.step) };
      });
  }
}
