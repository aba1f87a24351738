// Keeps the acoustic geometry in step with the scene tree.

import type { GeometrySnapshot } from "../../acoustics/geometry/world.ts";
import { WorldBuilder } from "../../acoustics/geometry/world-builder.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import {
  CollisionPolygon3D,
  CollisionShape3D,
  CSGShape3D,
  MeshInstance3D,
  type Node,
  type Node3D,
  PhysicsBody3D,
} from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { Workshop } from "../../bindings/thread-pool.ts";
import type { InstanceId, Opaque } from "../../bindings/values.ts";
import type { SettingName, Settings } from "../../shared/settings-table.ts";
import { isInTree, nearestAncestor } from "../common/nodes.ts";
import { Cast, ownGroupOf } from "./active-geometry.ts";
import { Scout } from "./change-detector.ts";
import { choicesOf, isPropAt, type Member, roleOf } from "./collider-entry.ts";
import { Heritage } from "./inherited-metadata.ts";
import { Joints } from "./joint-groups.ts";
import { Carriers } from "./listener-bodies.ts";
import { MaterialReader } from "./materials/material-reader.ts";
import { Newcomers } from "./pending-nodes.ts";
import { canBeGeometry } from "./readers/read-colliders.ts";
import { idOfRid, roleOfServerBody } from "./readers/server-body.ts";
import { type Task, Tasks } from "./task-queue.ts";
import { Grids } from "./voxels/voxel-grids.ts";

const MATERIAL_SETTINGS: SettingName[] = ["default_material", "material_map"];
const READING_SETTINGS: SettingName[] = [...MATERIAL_SETTINGS, "layer_mask", "visual_meshes", "smallest_mesh_m"];
const BUILDING_SETTINGS: SettingName[] = ["units_per_metre", "furniture", "max_triangles"];
const MEMBERS_PER_STEP = 64;
/** QuickJS stops to search its whole heap whenever that has grown by half. A level's growth is no garbage. */
const HEAP_BYTES = { base: 10e6, member: 10e3 };

export class Level {
  /** It finds the rest by `explore`. */
  readonly classNames = [];
  private readonly grids: Grids;
  private kinshipEdition = 0;
  lastSnapshot?: GeometrySnapshot;
  private readonly members = new Map<Member["id"], Member>();
  private readonly joints = new Joints();
  readonly geometry: WorldBuilder;
  readonly carriers: Carriers;
  private readonly cast: Cast;
  private readonly heritage: Heritage;
  private readonly scout: Scout;
  /** Each looks through all members for those that a change concerns. */
  private readonly searches = new Tasks<(member: Member) => boolean>((concerns) => this.search(concerns));
  private readonly editedMaterials = new Set<InstanceId>();
  private readonly newcomers = new Newcomers();
  private nextNumber = 1;

  constructor(settings: Settings, workshop: Workshop) {
    this.geometry = new WorldBuilder(
      native,
      workshop.isLockstep
        ? undefined
        : (shapes, transforms) => workshop.start(Infinity, "buildMesh", shapes, transforms),
    );
    this.grids = new Grids(this.geometry.voxelPieces, workshop);
    this.cast = new Cast(this.geometry, {
      groupOf: (member) => this.groupOf(member),
      isJointed: ({ id }) => typeof id !== "string" && this.joints.leaderOf(id) !== undefined,
    });
    this.heritage = new Heritage(new MaterialReader(settings));
    const onGone = (member: Member) => this.remove(member.id);
    this.scout = new Scout(settings, { cast: this.cast, heritage: this.heritage, workshop, onGone });
    this.carriers = new Carriers(this.members, this.geometry.hollows, this.cast, this.scout);
    this.takeSettings(settings);
  }

  /** True once all that is known of the level is in the world. */
  get isReady(): boolean {
    return this.isRead && !this.geometry.isBehind;
  }

  get isRead(): boolean {
    return this.newcomers.size + this.scout.tasks.size + this.searches.size === 0;
  }

  get isBlank(): boolean {
    return this.cast.size === 0;
  }

  /** Counts the changes that may alter which body carries or houses what. */
  get edition(): number {
    return this.kinshipEdition + this.carriers.edition + (this.lastSnapshot?.revision ?? 0);
  }

  get materials(): MaterialReader {
    return this.heritage.materials;
  }

  /** A level comes all in one frame, so nodes are only noted here. */
  nodeAdded(node: Node): void {
    this.newcomers.add(node);
  }

  /** For the nodes that were in the tree before it was watched. */
  explore(root: Node): void {
    this.newcomers.explore(root);
  }

  nodeRemoved(node: Node): void {
    const id = node.get_instance_id();
    this.newcomers.delete(id);
    this.joints.nodeRemoved(node);
    this.rereadOwnerOf(node);
    this.heritage.nodeRemoved(id);
    this.remove(id);
  }

  registerBody(rid: Opaque<"RID">, tag: unknown): void {
    this.unregisterBody(rid);
    this.add({ id: idOfRid(rid), serverBody: { rid, tag }, role: roleOfServerBody(rid) });
  }

  unregisterBody(rid: Opaque<"RID">): void {
    this.remove(idOfRid(rid));
  }

  materialEdited(id: InstanceId): void {
    this.editedMaterials.add(id);
  }

  /** The bodies that a source's paths may have to leave out. */
  bodiesAround(node: Node | undefined): { carrier: number; housing: number } {
    const member = node && this.members.get(nearestAncestor(node, PhysicsBody3D)?.get_instance_id() ?? 0);
    if (!member) return { carrier: 0, housing: 0 };
    return { carrier: member.role === "fixed" ? 0 : this.groupOf(member), housing: ownGroupOf(member) };
  }

  /** The group of a small prop, such as a radio, that is the node's parent and holds a point in metres. Else 0. */
  propAbove(node: Node | undefined, point: Vector): number {
    const member = this.members.get(node?.get_parent()?.get_instance_id() ?? 0);
    return member?.role === "fixed" && isPropAt(member, point) ? ownGroupOf(member) : 0;
  }

  takeSettings(settings: Settings): void {
    const { scout, heritage } = this;
    const before = scout.settings;
    const differs = (name: SettingName) => JSON.stringify(settings[name]) !== JSON.stringify(before[name]);
    scout.settings = settings;
    this.cast.hasFurniture = settings.furniture;
    this.geometry.maxTriangles = settings.max_triangles;
    scout.forms.maxTriangles = settings.max_triangles;
    if (MATERIAL_SETTINGS.some(differs)) {
      heritage.materials = new MaterialReader(settings);
      heritage.clear();
    }
    if (BUILDING_SETTINGS.some(differs)) for (const member of this.members.values()) scout.rebuild(member, true);
    else if (READING_SETTINGS.some(differs)) this.searches.add(() => true);
  }

  /** Each frame. */
  lookForEdits(frameSeconds: number): void {
    const ancestors = this.heritage.sweep(this.scout.lookForEdits(frameSeconds));
    if (ancestors.length > 0)
      this.searches.add(
        ({ node }) => node !== undefined && ancestors.some((it) => isInTree(it) && it.is_ancestor_of(node)),
      );
  }

  /** Reads what is new or changed, for as long as there is time. */
  work(seconds: number, listener: Node3D | undefined, hasTime: () => boolean): void {
    const { scout } = this;
    scout.seconds = seconds;
    const worldId = listener?.get_world_3d()?.get_instance_id() ?? scout.worldId;
    if (worldId !== scout.worldId) this.searches.add(() => true);
    scout.worldId = worldId;
    this.takeNewcomers(hasTime);
    for (const id of this.joints.refresh()) {
      const member = this.members.get(id);
      if (member) scout.rebuild(member);
      this.kinshipEdition++;
    }
    this.takeEditedMaterials();
    this.searches.run(hasTime);
    const bodies = this.cast.size;
    scout.tasks.run(hasTime);
    if (this.cast.size !== bodies) this.kinshipEdition++;
  }

  /** The world as it is now, without the body that carries the listener, unless that is its room. */
  stage({ node: listener, position }: { node?: Node3D; position: Vector }, seconds: number): GeometrySnapshot {
    this.grids.follow(this.materials, seconds, this.scout.settings.units_per_metre, listener);
    this.scout.followMovers();
    const carrier = this.carriers.follow(listener, position);
    this.lastSnapshot = this.cast.stage(carrier ? this.groupOf(carrier) : 0);
    return this.lastSnapshot;
  }

  /** The voxel grids alone, which is all that the probe needs a copy of. */
  stageOfGrids(listener: Node3D | undefined, seconds: number): GeometrySnapshot {
    this.carriers.setListener(listener);
    this.takeEditedMaterials();
    this.grids.follow(this.materials, seconds, this.scout.settings.units_per_metre, listener);
    return this.grids.snapshot();
  }

  counts(): { bodies: number; pieces: number; triangles: number } {
    return { bodies: this.cast.size + this.grids.size, ...this.geometry.counts() };
  }

  release(): void {
    for (const member of this.members.values()) this.scout.forms.release(member, member.forms);
    this.members.clear();
  }

  private takeNewcomers(hasTime: () => boolean): void {
    for (const [id, node] of this.newcomers.size > 0 ? this.newcomers.take() : []) {
      this.joints.nodeAdded(node);
      this.rereadOwnerOf(node);
      if (canBeGeometry(node)) this.add({ id, node, role: roleOf(node) });
      if (!hasTime()) return;
    }
  }

  private add(known: Pick<Member, "id" | "node" | "serverBody" | "role">): void {
    if (this.members.has(known.id)) return;
    const member = { ...known, number: this.nextNumber++, sections: new Map(), forms: new Set<never>() };
    this.members.set(member.id, member);
    native.expectHeap(HEAP_BYTES.base + HEAP_BYTES.member * this.members.size);
    this.scout.tasks.add(member);
    if (member.role !== "fixed") this.kinshipEdition++;
  }

  private remove(id: Member["id"]): void {
    const member = this.members.get(id);
    if (!member) return;
    this.members.delete(id);
    this.scout.forget(member);
    if (this.members.size === 0) this.heritage.materials.forgetResources();
  }

  private rereadOwnerOf(node: Node): void {
    const isShape = CollisionShape3D.is(node) || CollisionPolygon3D.is(node);
    if (!isShape && !CSGShape3D.is(node) && !MeshInstance3D.is(node) && !PhysicsBody3D.is(node)) return;
    for (let above = node.get_parent(); above; above = CSGShape3D.is(above) ? above.get_parent() : null) {
      const member = this.members.get(above.get_instance_id());
      // A reading that is under way may hold the shape that is going.
      if (member && isShape) this.scout.tasks.cancel(member);
      if (member) this.scout.tasks.add(member);
    }
  }

  private takeEditedMaterials(): void {
    if (this.editedMaterials.size === 0) return;
    const edited = new Set<InstanceId | undefined>(this.editedMaterials);
    this.editedMaterials.clear();
    this.heritage.materials.forgetResources();
    this.heritage.doubt();
    this.searches.add(({ sections }) =>
      [...sections.values()].some(({ colliders }) =>
        colliders.flatMap(choicesOf).some((it) => edited.has(it?.resourceId)),
      ),
    );
  }

  private *search(concerns: (member: Member) => boolean): Task {
    let count = 0;
    for (const member of this.members.values()) {
      if (concerns(member)) this.scout.tasks.add(member);
      if (++count % MEMBERS_PER_STEP === 0) yield;
    }
  }

  private groupOf(member: Member): number {
    const leader = typeof member.id === "string" ? undefined : this.joints.leaderOf(member.id);
    return 2 * (this.members.get(leader ?? member.id) ?? member).number;
  }
}
