// Keeps the acoustic geometry in step with the scene tree. It ties together the other files of this folder.

import type { GeometrySnapshot } from "../../acoustics/geometry/world.ts";
import { WorldBuilder } from "../../acoustics/geometry/world-builder.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import type { SceneTree } from "../../bindings/generated/godot.ts";
import { type Node, type Node3D, PhysicsBody3D } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { TakenNode } from "../../bindings/scene-functions.ts";
import type { ThreadPool } from "../../bindings/thread-pool.ts";
import type { InstanceId } from "../../bindings/values.ts";
import type { SettingName, Settings } from "../../shared/settings-table.ts";
import { isInTree, nearestAncestor } from "../common/nodes.ts";
import { ActiveGeometry, ownGroupOf } from "./active-geometry.ts";
import { ChangeDetector, ROUND_SECONDS } from "./change-detector.ts";
import { type ColliderEntry, isCasingAt, materialsOf, type Role, roleOf } from "./collider-entry.ts";
import { EditSearch } from "./edit-search.ts";
import { EntryTable } from "./entry-table.ts";
import { InheritedMetadata } from "./inherited-metadata.ts";
import { InvisibleWalls } from "./invisible-walls/invisible-walls.ts";
import { JointGroups } from "./joint-groups.ts";
import { LevelFocus } from "./level-focus.ts";
import { LevelMemory } from "./level-memory.ts";
import { ListenerBodies } from "./listener-bodies.ts";
import { MATERIAL_TAG, MaterialReader } from "./materials/material-reader.ts";
import { OriginShifts } from "./origin-shifts.ts";
import { PendingNodes } from "./pending-nodes.ts";
import { canBeGeometry } from "./readers/read-colliders.ts";
import { ServerBodies } from "./server-bodies/server-bodies.ts";
import type { ServerBody } from "./server-bodies/server-body.ts";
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
 * With the probe on, edits matter only to the invisible walls, and are looked for this many times less often. Chosen by
 * hand: less costs a weak machine more of every frame.
 */
const PROBE_SLOWDOWN = 5;
/**
 * While this many nodes wait to be read, edits are looked for so many times less often. Chosen by hand: less leaves
 * less of each frame for reading.
 */
const BUSY = { backlog: 1000, slowdown: 3 };
/**
 * What has gone stays in the world until what has come near the focus is in it, so that a chunk that takes another's
 * place leaves no gap. It stays for no longer than this. Chosen by hand: less leaves a gap where a large mesh is slow to
 * build, and more keeps freed walls while a game streams without a pause.
 */
const MAX_REPLACING_SECONDS = 2;
/** When more nodes than this have gone, and no fewer than the level had, it counts as gone. Fewer go within a frame or two. */
const MANY_REMOVED = 500;
/** No more nodes are taken while this many wait for a thread. Chosen by hand: each is asked in every frame. */
const MAX_WAITING_READINGS = 64;

export class Level {
  private readonly grids: VoxelGrids;
  private groupRevision = 0;
  lastSnapshot?: GeometrySnapshot;
  private readonly entries = new EntryTable();
  readonly focus = new LevelFocus();
  private readonly joints = new JointGroups();
  readonly geometry: WorldBuilder;
  readonly originShifts: OriginShifts;
  readonly serverBodies: ServerBodies;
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
  private readonly pendingNodes: PendingNodes;
  private readonly memory: LevelMemory;
  private readonly isLockstep: boolean;
  /** Since when removals have waited for arrivals. */
  private replacingSinceSeconds?: number;

  constructor(settings: Settings, threadPool: ThreadPool, canAskPhysics: () => boolean) {
    this.originShifts = new OriginShifts(canAskPhysics);
    this.isLockstep = threadPool.isLockstep;
    this.memory = new LevelMemory(threadPool);
    this.geometry = new WorldBuilder(
      native,
      threadPool.isLockstep
        ? undefined
        : (shapes, transforms) => threadPool.start(Infinity, "buildMesh", shapes, transforms),
    );
    const bodyReader = native.makeBodyReader(MATERIAL_TAG);
    this.pendingNodes = new PendingNodes(bodyReader, this.geometry, this.isLockstep);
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
    this.changeDetector = new ChangeDetector(settings, {
      entries: this.entries,
      bodyReader,
      onRead: (entry) => this.noteRead(entry),
      activeGeometry: this.activeGeometry,
      inheritedMetadata: this.inheritedMetadata,
      originShifts: this.originShifts,
      threadPool,
    });
    this.serverBodies = new ServerBodies(settings, this.changeDetector.shapeCache, this.isLockstep, {
      add: (serverBody, role) => this.addServerBody(serverBody, role),
      remove: (id) => this.remove(id),
      reread: (entry) => this.changeDetector.tasks.add(entry),
      relocate: (entry) => this.changeDetector.unlocated.add(entry),
      nodeSeen: (node) => {
        const entry = this.entries.get(node.get_instance_id());
        if (entry) this.changeDetector.checkPlace(entry);
      },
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
    const { size } = this.activeGeometry;
    return size === 0 || this.pendingNodes.removedCount >= Math.max(this.entries.size, MANY_REMOVED);
  }

  get isArriving(): boolean {
    return this.pendingNodes.hasArrivals;
  }

  /** False while something that has come near the listener or a sound is not in the world yet. */
  get isWholeNearFocus(): boolean {
    return !this.pendingNodes.hasNearArrivals;
  }

  /** Counts the changes that may alter which body carries or houses what. */
  get revision(): number {
    return this.groupRevision + this.listenerBodies.revision + (this.lastSnapshot?.revision ?? 0);
  }

  get materials(): MaterialReader {
    return this.inheritedMetadata.materials;
  }

  /** Returns the function that ends it. */
  watch(tree: SceneTree, root: Node): () => void {
    return this.pendingNodes.watch(tree, root);
  }

  /** Has what is near a line in metres read first. Returns false if none of that is missing from the world. */
  bringForward(from: Vector, to: Vector): boolean {
    if (!this.pendingNodes.hasArrivals) return false;
    this.focus.addLine(from, to);
    return this.pendingNodes.bringForward(from, to, this.focus.unitsPerMetre);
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
    this.serverBodies.settings = settings;
    this.focus.unitsPerMetre = settings.units_per_metre;
    this.pendingNodes.setUnits(settings.units_per_metre);
    activeGeometry.hasFurniture = settings.furniture;
    activeGeometry.isTraced = settings.late === "traced";
    if (activeGeometry.isTraced && differs("late")) this.admissions.add("all");
    this.invisibleWalls.takeSettings(settings);
    this.countSections();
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
    const focus = this.focus.isEmpty ? undefined : this.focus.lines;
    const slowdown = this.isLockstep || this.pendingNodes.size < BUSY.backlog ? 1 : BUSY.slowdown;
    const search = new EditSearch(frameSeconds / slowdown, focus, !this.isLockstep);
    const ofColliders = isTraced
      ? search
      : new EditSearch(search.frameSeconds / PROBE_SLOWDOWN, focus, !this.isLockstep);
    this.changeDetector.lookForEdits(ofColliders);
    // The probe takes no snapshots, and a static body that has moved must still come to rest.
    if (!isTraced) this.changeDetector.followMovers(ofColliders.frameSeconds / ROUND_SECONDS);
    this.invisibleWalls.lookForEdits(search);
    const ancestors = this.inheritedMetadata.poll(ofColliders, ROUND_SECONDS);
    if (ancestors.length > 0)
      this.searches.add(
        ({ node }) =>
          node !== undefined && isInTree(node) && ancestors.some((it) => isInTree(it) && it.is_ancestor_of(node)),
      );
  }

  /** Reads what is new or changed, for as long as there is time. */
  work(seconds: number, listener: Node3D | undefined, hasTime: () => boolean): void {
    const { changeDetector } = this;
    changeDetector.seconds = seconds;
    const worldId = listener?.get_world_3d()?.get_instance_id() ?? changeDetector.worldId;
    if (worldId !== changeDetector.worldId) this.searches.add(() => true);
    changeDetector.worldId = worldId;
    changeDetector.heardViewports.clear();
    const bodies = this.activeGeometry.size;
    const hasNews = this.pendingNodes.size > 0;
    const isFirstRead = !hasNews || this.takeFirstNodes(hasTime);
    this.regroup();
    this.takeEditedMaterials();
    this.searches.run(hasTime);
    this.admissions.run(hasTime);
    changeDetector.tasks.run(hasTime);
    this.settleArrivals(isFirstRead);
    if (hasNews) this.takeOtherNodes(seconds, hasTime);
    this.invisibleWalls.work(this.areCollidersRead, hasTime);
    if (this.activeGeometry.size !== bodies) this.groupRevision++;
    this.memory.follow(seconds, this.entries.size, this.geometry.builtTriangles, () => !this.isReady);
  }

  /**
   * True for a step or two after a shift of the origin, while the listener or a player is on a body that the physics
   * moves, and that has yet to follow.
   */
  awaitsShift(listener: Node3D | undefined, players: Iterable<Node3D>): boolean {
    if (!this.originShifts.isRecent) return false;
    this.changeDetector.followMovers();
    const carried = listener ? [listener, ...players] : [];
    return [...this.changeDetector.unlocated].some(({ node }) => carried.some((it) => node?.is_ancestor_of(it)));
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
    this.pendingNodes.settle();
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
    for (const entry of this.entries.values()) this.changeDetector.shapeCache.release(entry);
    this.invisibleWalls.release();
  }

  private get areCollidersRead(): boolean {
    const { changeDetector, searches, admissions } = this;
    return (
      this.pendingNodes.size === 0 &&
      !this.joints.isStale &&
      changeDetector.tasks.size + searches.size + admissions.size === 0
    );
  }

  /** The edits, and the nodes that are near or few. Returns true once it has taken them all. */
  private takeFirstNodes(hasTime: () => boolean): boolean {
    const { pendingNodes, changeDetector } = this;
    if (pendingNodes.takeReturns()) this.inheritedMetadata.invalidate();
    for (let id = pendingNodes.takeEditedParent(); id; id = pendingNodes.takeEditedParent()) {
      const entry = this.entries.get(id);
      // A reading that is under way may hold a shape that has gone.
      if (entry?.node && PhysicsBody3D.is(entry.node)) changeDetector.tasks.cancel(entry);
      if (entry) changeDetector.tasks.add(entry);
    }
    if (this.isLockstep || this.isBlank) this.takeRemovedNodes(hasTime);
    return pendingNodes.survey(this.focus.lines, hasTime) && this.takeNodes(true, hasTime);
  }

  private takeOtherNodes(seconds: number, hasTime: () => boolean): void {
    const isReplacing = this.pendingNodes.removedCount > 0 && !this.isWholeNearFocus;
    this.replacingSinceSeconds = isReplacing ? (this.replacingSinceSeconds ?? seconds) : undefined;
    if (seconds - (this.replacingSinceSeconds ?? -Infinity) >= MAX_REPLACING_SECONDS) this.takeRemovedNodes(hasTime);
    if (hasTime()) this.takeNodes(false, hasTime);
  }

  /** Returns true where none is left. */
  private takeNodes(firstOnly: boolean, hasTime: () => boolean): boolean {
    const { pendingNodes, changeDetector } = this;
    while (firstOnly || changeDetector.tasks.size < MAX_WAITING_READINGS) {
      const taken = pendingNodes.take(firstOnly);
      if (!taken) return true;
      this.nodeAdded(taken, hasTime);
      if (!hasTime()) break;
    }
    return false;
  }

  private nodeAdded(taken: TakenNode, hasTime: () => boolean): void {
    const { id, node, reach } = taken;
    const { changeDetector, invisibleWalls } = this;
    const firstSerial = this.geometry.nextSerial;
    const isBody = PhysicsBody3D.is(node);
    if (!isBody) {
      this.joints.nodeAdded(node);
      invisibleWalls.nodeAdded(taken);
      this.countSections();
    }
    if (!isBody && !canBeGeometry(node)) {
      this.pendingNodes.noteRead(id, firstSerial);
      return;
    }
    const known = taken.isKnown ? this.entries.get(id) : undefined;
    const entry = known ?? this.add({ id, node, serverBody: undefined, role: roleOf(node), reach });
    entry.firstSerial = firstSerial;
    if (known) entry.reach = reach;
    // One that has left and come back keeps its old bodies until it has new ones.
    if (known) changeDetector.rebuild(entry, true);
    else changeDetector.tasks.start(entry, hasTime);
  }

  private takeRemovedNodes(hasTime: () => boolean): void {
    for (let id = this.pendingNodes.takeRemoved(); id; id = hasTime() ? this.pendingNodes.takeRemoved() : 0) {
      this.joints.nodeRemoved(id);
      this.inheritedMetadata.nodeRemoved(id);
      this.invisibleWalls.nodeRemoved(id);
      this.remove(id);
    }
  }

  private noteRead(entry: ColliderEntry): void {
    if (entry.firstSerial === undefined) return;
    this.pendingNodes.noteRead(entry.id, entry.firstSerial);
    entry.firstSerial = undefined;
  }

  /** What is near is built at once. The rest waits to fill a piece, or for the next snapshot. */
  private settleArrivals(isFirstRead: boolean): void {
    const { pendingNodes } = this;
    if (!pendingNodes.hasArrivals) return;
    // In lockstep all is read before any snapshot, and is built as one piece.
    if (!this.isLockstep) this.geometry.build(this.isWholeNearFocus ? pendingNodes.size > 0 : !isFirstRead);
    pendingNodes.settle();
  }

  private regroup(): void {
    for (const id of this.joints.refresh()) {
      const entry = this.entries.get(id);
      if (entry) this.changeDetector.rebuild(entry);
      this.groupRevision++;
    }
  }

  /** A level that draws nothing has no invisible walls, and its colliders are not counted. */
  private countSections(): void {
    if (!this.invisibleWalls.beginsCounting()) return;
    this.searches.add((entry) => {
      for (const section of entry.sections.values()) this.invisibleWalls.count(section, entry);
      return false;
    });
  }

  private addServerBody(serverBody: ServerBody, role: Role): ColliderEntry {
    const entry = this.add({ id: serverBody.id, serverBody, role, reach: Infinity });
    entry.firstSerial = this.geometry.nextSerial;
    this.pendingNodes.serverArrivals.add(serverBody.id);
    this.changeDetector.tasks.add(entry);
    return entry;
  }

  private add(known: Parameters<EntryTable["add"]>[0]): ColliderEntry {
    if (known.role !== "fixed") this.groupRevision++;
    return this.entries.add(known);
  }

  private remove(id: ColliderEntry["id"]): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    this.changeDetector.forget(entry);
    this.entries.delete(entry);
    if (typeof id === "string") this.pendingNodes.serverArrivals.delete(id);
    if (this.entries.size === 0) this.inheritedMetadata.materials.forgetResources();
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
