// Lets the probe cast rays in Godot's physics. A collider is looked at when a ray first hits it.

import { partRow } from "../../../acoustics/geometry/body.ts";
import type { RayCaster, World } from "../../../acoustics/kernels.ts";
import type { Vector } from "../../../acoustics/math/vector.ts";
import {
  CollisionShape3D,
  Engine,
  Node,
  type Node3D,
  PhysicsBody3D,
  PhysicsRayQueryParameters3D,
  ProjectSettings,
  type Viewport,
} from "../../../bindings/generated/godot.ts";
import { native, setHooks } from "../../../bindings/native.ts";
import type { Opaque } from "../../../bindings/values.ts";
import type { Settings } from "../../../shared/settings-table.ts";
import { levelSpace } from "../../common/level-space.ts";
import { isInTree, nearestAncestor, ownerOfShape } from "../../common/nodes.ts";
import { roleOf, SMALLEST_MOVER_METRES } from "../collider-entry.ts";
import type { LeftOutColliders } from "../invisible-walls/left-out-colliders.ts";
import { MATERIAL_TAG, type MaterialChoice, type MaterialReader } from "../materials/material-reader.ts";
import { HiddenRayCast } from "./hidden-ray-cast.ts";

type Rid = Opaque<"RID">;

/** The low bits of an id are its slot, which no other living object has. */
const OBJECT_SLOTS = 2n ** 24n;

const numberOf = (node: Node) => 1 + Number(BigInt(node.get_instance_id()) % OBJECT_SLOTS);

/** The body that a sound's own rays pass through: one that carries it, and not the level that it is a child of. */
export function probeBodyOf(node: Node | undefined): number {
  const body = nearestAncestor(node ?? null, PhysicsBody3D);
  return body && roleOf(body) !== "fixed" ? numberOf(body) : 0;
}

/** In the game's units, not metres. Infinite for a shape that does not say. */
function sizeOf(owner: Node | undefined): number {
  const shape = CollisionShape3D.is(owner) ? owner.get_shape() : null;
  const [size, height, radius] = ["size", "height", "radius"].map((name) => shape?.get(name)) as [
    Vector?,
    number?,
    number?,
  ];
  return size ? Math.max(size.x, size.y, size.z) : radius ? Math.max(2 * radius, height ?? 0) : Infinity;
}

export class ProbePhysics {
  /** True once a ray has met a collider that counts. */
  hasMetAnything = false;
  private colliders = native.makeColliderCache();
  private wallsRevision = 0;
  private readonly query = PhysicsRayQueryParameters3D.make();
  private readonly rayCast = new HiddenRayCast();
  private readonly isThreaded = Boolean(ProjectSettings.get_setting_with_override("physics/3d/run_on_separate_thread"));
  private listenerBody = 0;
  private unitsPerMetre = 1;

  constructor(
    private readonly root: Node,
    private readonly materials: () => MaterialReader,
    private readonly invisibleWalls: LeftOutColliders,
  ) {
    setHooks({
      describeCollider: (collider: unknown, shape: number, body: Rid) => this.describe(collider, shape, body),
    });
  }

  /** Physics on a thread of its own answers only in the physics step. */
  get canBeAsked(): boolean {
    return !this.isThreaded || Engine.is_in_physics_frame();
  }

  get answersInStepsOnly(): boolean {
    return this.isThreaded;
  }

  /** Undefined where it cannot be asked now. `others` holds what has no colliders. */
  rayCaster(listener: Node3D | undefined, others: World, settings: Settings, seconds: number): RayCaster | undefined {
    const viewport = this.viewportOf(listener);
    const state = this.canBeAsked && viewport?.find_world_3d()?.get_direct_space_state();
    if (!viewport || !state) return undefined;
    const rayCast = this.rayCast.within(viewport);
    const { revision } = this.invisibleWalls;
    if (revision !== this.wallsRevision) this.colliders = native.makeColliderCache();
    this.wallsRevision = revision;
    const { colliders, query } = this;
    this.listenerBody = probeBodyOf(listener);
    this.unitsPerMetre = settings.units_per_metre;
    query.set_collision_mask(settings.layer_mask);
    rayCast?.set_collision_mask(settings.layer_mask);
    const { unitsPerMetre } = this;
    return native.rayCasterOfPhysics({ state, query, rayCast, colliders, others, unitsPerMetre, seconds });
  }

  /** Whether the first collider on a line in metres is no character. True where the physics cannot be asked now. */
  hasWallBetween(listener: Node3D, from: Vector, to: Vector, settings: Settings): boolean {
    const state = this.canBeAsked && listener.get_world_3d()?.get_direct_space_state();
    if (!state) return true;
    const query = PhysicsRayQueryParameters3D.make();
    query.set_from(levelSpace.pointInGame(from, settings.units_per_metre));
    query.set_to(levelSpace.pointInGame(to, settings.units_per_metre));
    query.set_collision_mask(settings.layer_mask);
    const { collider, position } = state.intersect_ray(query);
    return position !== undefined && !(PhysicsBody3D.is(collider) && roleOf(collider) === "character");
  }

  /** Makes later rays cheaper. Call it where nodes may be added. */
  prepare(listener: Node3D | undefined): void {
    const viewport = this.viewportOf(listener);
    if (viewport) this.rayCast.moveTo(viewport);
  }

  private viewportOf(listener: Node3D | undefined): Viewport | null {
    return (listener && isInTree(listener) ? listener : this.root).get_viewport();
  }

  private describe(collider: unknown, shape: number, body: Rid): Float64Array {
    const material = Node.is(collider) ? this.materialOf(collider, shape, body) : this.materials().fallback;
    this.hasMetAnything ||= material !== null;
    return partRow(material, Node.is(collider) ? numberOf(collider) : 0);
  }

  private materialOf(collider: Node, shape: number, body: Rid): MaterialChoice {
    if (this.invisibleWalls.hasShape(collider, shape, body)) return null;
    const owner = ownerOfShape(collider, shape);
    const role = PhysicsBody3D.is(collider) ? roleOf(collider) : "fixed";
    if (role !== "fixed" && !collider.has_meta(MATERIAL_TAG) && !owner?.has_meta(MATERIAL_TAG)) {
      const isSmall = sizeOf(owner) < SMALLEST_MOVER_METRES * this.unitsPerMetre;
      if (role === "character" || isSmall || numberOf(collider) === this.listenerBody) return null;
    }
    return this.materials().inheritedBy(owner ?? collider);
  }
}
