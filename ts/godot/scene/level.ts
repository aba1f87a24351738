// Keeps the acoustic geometry in step with the scene tree. It ties together the other files of this folder.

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
import type { ThreadPool } from "../../bindings/thread-pool.ts";
import type { InstanceId, Opaque } from "../../bindings/values.ts";
import type { SettingName, Settings } from "../../shared/settings-table.ts";
import { isInTree, nearestAncestor } from "../common/nodes.ts";
import { ActiveGeometry, ownGroupOf } from "./active-geometry.ts";
import { ChangeDetector } from "./change-detector.ts";
import { type ColliderEntry, isCasingAt, materialsOf, roleOf } from "./collider-entry.ts";
import { InheritedMetadata } from "./inherited-metadata.ts";
import { InvisibleWalls } from "./invisible-walls/invisible-walls.ts";
import { JointGroups } from "./joint-groups.ts";
import { ListenerBodies } from "./listener-bodies.ts";
import { MaterialReader } from "./materials/material-reader.ts";
import { OriginShifts } from "./origin-shifts.ts";
import { PendingNodes } from "./pending-nodes.ts";
import { canBeGeometry } from "./readers/read-colliders.ts";
import { idOfRid, roleOfServerBody } from "./readers/server-body.ts";
import { type Task, TaskQueue } from "./task-queue.ts";
import { gridsInTree, VoxelGrids } from "./voxels/voxel-grids.ts";

const MATERIAL_SETTINGS: SettingName[] = ["default_material", "material_map"];
const READING_SETTINGS: SettingName[] = [...MATERIAL_SETTINGS, "layer_mask", "visual_meshes", "smallest_mesh_m"];
const BUILDING_SETTINGS: SettingName[] = ["units_per_metre", "furniture", "max_triangles"];
/**
 * Entries that a search visits between looks at the clock. Chosen by hand: more overshoot the frame's budget further.
 */
const ENTRIES_PER_STEP = 64;
/**
 * The heap that a level is expected to need, as a rough estimate. QuickJS searches its whole heap for cycles whenever
 * that has grown by half, which takes 60 ms among 5,000 bodies. More puts that off, and keeps garbage for longer.
 */
const HEAP_BYTES = { base: 10e6, entry: 10e3 };
/**
 * With the probe on, edits matter only to the invisible walls, and are looked for this many times less often. Chosen by
 * hand: less costs a weak machine more of every frame.
 */
const PROBE_SLOWDOWN = 5;
/**
 * While more than `backlog` nodes wait to be read, each watch for edits gets only this much of a frame. Chosen by hand:
 * with more, watching what has been read leaves no time to read the rest, and an edit would wait behind those anyway.
 */
const BUSY = { backlog: 100, watchMs: 0.1 };
/**
 * Otherwise each watch gets at most this share of a frame. A longer frame is due more checks, so with no limit a huge
 * level makes every frame longer than the last. Chosen by hand, as what 5,000 bodies need: less hears their edits later.
 */
const MAX_WATCH_SHARE = 0.2;

export class Level {
  /** It finds the rest by `explore`. */
  readonly classNames = [];
  private readonly grids: VoxelGrids;
  private groupRevision = 0;
  lastSnapshot?: GeometrySnapshot;
  private readonly entries = new Map<ColliderEntry["id"], ColliderEntry>();
  private readonly joints = new JointGroups();
  readonly geometry: WorldBuilder;
  readonly originShifts = new OriginShifts();
  readonly listenerBodies: ListenerBodies;
  readonly invisibleWalls: InvisibleWalls;
  private readonly activeGeometry: ActiveGeometry;
  private readonly inheritedMetadata: InheritedMetadata;
  private readonly changeDetector: ChangeDetector;
  /** Each looks through all entries for those that a change concerns. */
  private readonly searches = new TaskQueue<(entry: ColliderEntry) => boolean>((concerns) => this.search(concerns));
  /** Puts into the world what was read while the probe was on. */
  private readonly admissions = new TaskQueue<"all">(() => this.admitAll());
  private readonly editedMaterials = new Set<InstanceId>();
  private readonly pendingNodes = new PendingNodes();
  private readonly isLockstep: boolean;
  private nextNumber = 1;

  constructor(settings: Settings, threadPool: ThreadPool) {
    this.isLockstep = threadPool.isLockstep;
    this.geometry = new WorldBuilder(
      native,
      threadPool.isLockstep
        ? undefined
        : (shapes, transforms) => threadPool.start(Infinity, "buildMesh", shapes, transforms),
    );
    this.grids = new VoxelGrids(this.geometry.voxelPieces, threadPool);
    this.activeGeometry = new ActiveGeometry(
      this.geometry,
      {
        groupOf: (entry) => this.groupOf(entry),
        isJointed: ({ id }) => typeof id !== "string" && this.joints.leaderOf(id) !== undefined,
      },
      (section, entry) => this.invisibleWalls.sectionChanged(section, entry),
    );
    this.invisibleWalls = new InvisibleWalls(settings, threadPool, {
      setInvisible: (entry, section, indices) => this.activeGeometry.setInvisible(entry, section, indices),
      rereadIfEdited: (entry) => this.changeDetector.rereadIfEdited(entry),
    });
    this.inheritedMetadata = new InheritedMetadata(new MaterialReader(settings));
    const onGone = (entry: ColliderEntry) => this.remove(entry.id);
    this.changeDetector = new ChangeDetector(settings, {
      activeGeometry: this.activeGeometry,
      inheritedMetadata: this.inheritedMetadata,
      originShifts: this.originShifts,
      threadPool,
      onGone,
    });
    this.listenerBodies = new ListenerBodies(
      this.entries,
      this.geometry.hollows,
      this.activeGeometry,
      this.changeDetector,
    );
    this.takeSettings(settings);
  }

  /** True once all that is known of the level is in the world. */
  get isReady(): boolean {
    return this.isRead && !this.geometry.isBehind;
  }

  get isRead(): boolean {
    return this.areCollidersRead && this.invisibleWalls.isSettled;
  }

  get isBlank(): boolean {
    return this.activeGeometry.size === 0;
  }

  /** Counts the changes that may alter which body carries or houses what. */
  get revision(): number {
    return this.groupRevision + this.listenerBodies.revision + (this.lastSnapshot?.revision ?? 0);
  }

  get materials(): MaterialReader {
    return this.inheritedMetadata.materials;
  }

  /** A level comes all in one frame, so nodes are only noted here. */
  nodeAdded(node: Node): void {
    this.pendingNodes.add(node);
  }

  /** For the nodes that were in the tree before it was watched. */
  explore(root: Node): void {
    this.pendingNodes.explore(root);
  }

  nodeRemoved(node: Node): void {
    const id = node.get_instance_id();
    this.pendingNodes.delete(id);
    this.joints.nodeRemoved(node);
    this.rereadOwnerOf(node);
    this.inheritedMetadata.nodeRemoved(id);
    this.invisibleWalls.nodeRemoved(id);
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
    const entry = node && this.entries.get(nearestAncestor(node, PhysicsBody3D)?.get_instance_id() ?? 0);
    if (!entry) return { carrier: 0, housing: 0 };
    return { carrier: entry.role === "fixed" ? 0 : this.groupOf(entry), housing: ownGroupOf(entry) };
  }

  /** The group of a small prop, such as a radio, that is the node's parent and holds a point in metres. Else 0. */
  casingAbove(node: Node | undefined, point: Vector): number {
    const entry = this.entries.get(node?.get_parent()?.get_instance_id() ?? 0);
    return entry?.role === "fixed" && isCasingAt(entry, point) ? ownGroupOf(entry) : 0;
  }

  takeSettings(settings: Settings): void {
    const { activeGeometry, changeDetector, inheritedMetadata } = this;
    const before = changeDetector.settings;
    const differs = (name: SettingName) => JSON.stringify(settings[name]) !== JSON.stringify(before[name]);
    changeDetector.settings = settings;
    this.originShifts.unitsPerMetre = settings.units_per_metre;
    activeGeometry.hasFurniture = settings.furniture;
    activeGeometry.isTraced = settings.late === "traced";
    if (activeGeometry.isTraced && differs("late")) this.admissions.add("all");
    this.invisibleWalls.takeSettings(settings);
    this.geometry.maxTriangles = settings.max_triangles;
    changeDetector.shapeCache.maxTriangles = settings.max_triangles;
    if (MATERIAL_SETTINGS.some(differs)) {
      inheritedMetadata.materials = new MaterialReader(settings);
      inheritedMetadata.clear();
    }
    if (BUILDING_SETTINGS.some(differs)) for (const entry of this.entries.values()) changeDetector.rebuild(entry, true);
    else if (READING_SETTINGS.some(differs)) this.searches.add(() => true);
  }

  /** Each frame. */
  lookForEdits(frameSeconds: number): void {
    const { isTraced } = this.activeGeometry;
    const backlog = this.pendingNodes.size + this.changeDetector.tasks.size + this.invisibleWalls.backlog;
    const allowedMs = backlog > BUSY.backlog ? BUSY.watchMs : 1000 * frameSeconds * MAX_WATCH_SHARE;
    const limitMs = this.isLockstep ? Infinity : allowedMs;
    const share = this.changeDetector.lookForEdits(frameSeconds / (isTraced ? 1 : PROBE_SLOWDOWN), limitMs);
    // The probe takes no snapshots, and a static body that has moved must still come to rest.
    if (!isTraced) this.changeDetector.followMovers(share);
    this.invisibleWalls.lookForEdits(frameSeconds, limitMs);
    const ancestors = this.inheritedMetadata.poll(share, limitMs);
    if (ancestors.length > 0)
      this.searches.add(
        ({ node }) => node !== undefined && ancestors.some((it) => isInTree(it) && it.is_ancestor_of(node)),
      );
  }

  /** Reads what is new or changed, for as long as there is time. */
  work(seconds: number, listener: Node3D | undefined, hasTime: () => boolean): void {
    const { changeDetector } = this;
    changeDetector.seconds = seconds;
    const worldId = listener?.get_world_3d()?.get_instance_id() ?? changeDetector.worldId;
    if (worldId !== changeDetector.worldId) this.searches.add(() => true);
    changeDetector.worldId = worldId;
    this.takePendingNodes(hasTime);
    for (const id of this.joints.refresh()) {
      const entry = this.entries.get(id);
      if (entry) changeDetector.rebuild(entry);
      this.groupRevision++;
    }
    this.takeEditedMaterials();
    this.searches.run(hasTime);
    const bodies = this.activeGeometry.size;
    this.admissions.run(hasTime);
    changeDetector.tasks.run(hasTime);
    this.invisibleWalls.work(this.areCollidersRead, hasTime);
    if (this.activeGeometry.size !== bodies) this.groupRevision++;
  }

  /**
   * True for a step or two after a shift of the origin, while the listener or a player is on a body that the physics
   * moves, and that has yet to follow.
   */
  awaitsShift(listener: Node3D | undefined, players: Iterable<Node3D>): boolean {
    if (!this.originShifts.isRecent) return false;
    this.changeDetector.followMovers();
    const carried = listener ? [listener, ...players] : [];
    return [...this.changeDetector.lagging].some(({ node }) => carried.some((it) => node?.is_ancestor_of(it)));
  }

  /** `players` are those that sound, and do not move with the listener. */
  endFrame(listener: Node3D | undefined, players: Iterable<Node3D>): void {
    this.originShifts.endFrame(listener, gridsInTree.size > 0 ? gridsInTree : players);
  }

  /** The world as it is now, without the body that carries the listener, unless that is its room. */
  snapshot({ node: listener, position }: { node?: Node3D; position: Vector }, seconds: number): GeometrySnapshot {
    this.grids.follow(this.materials, seconds, this.changeDetector.settings.units_per_metre, listener);
    this.changeDetector.followMovers();
    const carrier = this.listenerBodies.follow(listener, position);
    this.lastSnapshot = this.activeGeometry.snapshot(carrier ? this.groupOf(carrier) : 0);
    return this.lastSnapshot;
  }

  /** The voxel grids alone, which is all that the probe needs a copy of. */
  snapshotOfGrids(listener: Node3D | undefined, seconds: number): GeometrySnapshot {
    this.listenerBodies.setListener(listener);
    this.takeEditedMaterials();
    this.grids.follow(this.materials, seconds, this.changeDetector.settings.units_per_metre, listener);
    return this.grids.snapshot();
  }

  counts(): { bodies: number; pieces: number; triangles: number } {
    return { bodies: this.activeGeometry.size + this.grids.size, ...this.geometry.counts() };
  }

  release(): void {
    for (const entry of this.entries.values()) this.changeDetector.shapeCache.release(entry, entry.cachedShapes);
    this.entries.clear();
    this.invisibleWalls.release();
  }

  private get areCollidersRead(): boolean {
    return this.pendingNodes.size + this.changeDetector.tasks.size + this.searches.size + this.admissions.size === 0;
  }

  private takePendingNodes(hasTime: () => boolean): void {
    for (const [id, node] of this.pendingNodes.size > 0 ? this.pendingNodes.take() : []) {
      this.joints.nodeAdded(node);
      this.rereadOwnerOf(node);
      this.invisibleWalls.nodeAdded(id, node);
      if (canBeGeometry(node)) this.add({ id, node, role: roleOf(node) });
      if (!hasTime()) return;
    }
  }

  private add(known: Pick<ColliderEntry, "id" | "node" | "serverBody" | "role">): void {
    if (this.entries.has(known.id)) return;
    const entry = {
      ...known,
      number: this.nextNumber++,
      anchorIndex: -1,
      sections: new Map(),
      cachedShapes: new Set<never>(),
    };
    this.entries.set(entry.id, entry);
    native.expectHeap(HEAP_BYTES.base + HEAP_BYTES.entry * this.entries.size);
    this.changeDetector.tasks.add(entry);
    if (entry.role !== "fixed") this.groupRevision++;
  }

  private remove(id: ColliderEntry["id"]): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    this.entries.delete(id);
    this.changeDetector.forget(entry);
    if (this.entries.size === 0) this.inheritedMetadata.materials.forgetResources();
  }

  private rereadOwnerOf(node: Node): void {
    const isShape = CollisionShape3D.is(node) || CollisionPolygon3D.is(node);
    if (!isShape && !CSGShape3D.is(node) && !MeshInstance3D.is(node) && !PhysicsBody3D.is(node)) return;
    for (let above = node.get_parent(); above; above = CSGShape3D.is(above) ? above.get_parent() : null) {
      const entry = this.entries.get(above.get_instance_id());
      // A reading that is under way may hold the shape that is going.
      if (entry && isShape) this.changeDetector.tasks.cancel(entry);
      if (entry) this.changeDetector.tasks.add(entry);
    }
  }

  private takeEditedMaterials(): void {
    if (this.editedMaterials.size === 0) return;
    const edited = new Set<InstanceId | undefined>(this.editedMaterials);
    this.editedMaterials.clear();
    this.inheritedMetadata.materials.forgetResources();
    this.inheritedMetadata.invalidate();
    this.searches.add(({ sections }) =>
      [...sections.values()].some(({ colliders }) =>
        colliders.flatMap(materialsOf).some((it) => edited.has(it?.resourceId)),
      ),
    );
  }

  private *search(concerns: (entry: ColliderEntry) => boolean): Task {
    let count = 0;
    for (const entry of this.entries.values()) {
      if (concerns(entry)) this.changeDetector.tasks.add(entry);
      if (++count % ENTRIES_PER_STEP === 0) yield;
    }
  }

  private *admitAll(): Task {
    for (const entry of this.entries.values()) {
      this.activeGeometry.admitAll(entry);
      yield;
    }
  }

  private groupOf(entry: ColliderEntry): number {
    const leader = typeof entry.id === "string" ? undefined : this.joints.leaderOf(entry.id);
    return 2 * (this.entries.get(leader ?? entry.id) ?? entry).number;
  }
}
