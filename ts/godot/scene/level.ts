// Keeps the acoustic geometry in step with the scene tree. It ties together the other files of this folder.

import type { GeometrySnapshot } from "../../acoustics/geometry/world.ts";
import { WorldBuilder } from "../../acoustics/geometry/world-builder.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import type { Node, Node3D, SceneTree } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { ThreadPool, Timing } from "../../bindings/thread-pool.ts";
import type { InstanceId } from "../../bindings/values.ts";
import type { SettingName, Settings } from "../../shared/settings-table.ts";
import { ActiveGeometry } from "./active-geometry.ts";
import { BodyGroups } from "./body-groups.ts";
import { ChangeDetector, ROUND_SECONDS } from "./change-detector.ts";
import { EditSearch } from "./edit-search.ts";
import { EntrySearches } from "./entry-searches.ts";
import { EntryTable } from "./entry-table.ts";
import { InheritedMetadata } from "./inherited-metadata.ts";
import { InvisibleWalls } from "./invisible-walls/invisible-walls.ts";
import { LevelFocus } from "./level-focus.ts";
import { LevelMemory } from "./level-memory.ts";
import { ListenerBodies } from "./listener-bodies.ts";
import { MATERIAL_TAG, MaterialReader } from "./materials/material-reader.ts";
import { NodeIntake } from "./node-intake.ts";
import { OriginShifts } from "./origin-shifts.ts";
import { PendingNodes } from "./pending-nodes.ts";
import { ServerBodies } from "./server-bodies/server-bodies.ts";
import { gridsInTree, VoxelGrids } from "./voxels/voxel-grids.ts";

const MATERIAL_SETTINGS: SettingName[] = ["default_material", "material_map"];
const READING_SETTINGS: SettingName[] = [...MATERIAL_SETTINGS, "layer_mask", "visual_meshes", "smallest_mesh_m"];
const BUILDING_SETTINGS: SettingName[] = ["units_per_metre", "furniture", "max_triangles"];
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
/** When more nodes than this have gone, and no fewer than the level had, it counts as gone. Fewer go within a frame or two. */
const MANY_REMOVED = 500;

export class Level {
  private readonly grids: VoxelGrids;
  lastSnapshot?: GeometrySnapshot;
  private readonly entries = new EntryTable();
  readonly focus = new LevelFocus();
  readonly groups = new BodyGroups(this.entries);
  readonly geometry: WorldBuilder;
  readonly originShifts: OriginShifts;
  readonly serverBodies: ServerBodies;
  readonly listenerBodies: ListenerBodies;
  readonly invisibleWalls: InvisibleWalls;
  private readonly activeGeometry: ActiveGeometry;
  private readonly inheritedMetadata: InheritedMetadata;
  private readonly changeDetector: ChangeDetector;
  private readonly searches = new EntrySearches(this.entries, (entry) => this.changeDetector.tasks.add(entry));
  private readonly intake: NodeIntake;
  private readonly editedMaterials = new Set<InstanceId>();
  private readonly pendingNodes: PendingNodes;
  private readonly memory: LevelMemory;
  private readonly timing: Timing;

  constructor(settings: Settings, threadPool: ThreadPool, canAskPhysics: () => boolean) {
    this.originShifts = new OriginShifts(canAskPhysics);
    const { isLockstep } = threadPool;
    this.timing = threadPool.timing;
    this.memory = new LevelMemory({ expectHeap: native.expectHeap, returnMemory: () => threadPool.returnMemory() });
    this.geometry = new WorldBuilder(
      native,
      isLockstep
        ? undefined
        : (shapes, transforms, triangles) => threadPool.start(triangles, "buildMesh", shapes, transforms),
    );
    const bodyReader = native.makeBodyReader(MATERIAL_TAG);
    this.pendingNodes = new PendingNodes(bodyReader, this.geometry, isLockstep);
    this.grids = new VoxelGrids(this.geometry.voxelPieces, threadPool);
    this.activeGeometry = new ActiveGeometry(this.geometry, this.groups, (section, entry) =>
      this.invisibleWalls.sectionChanged(section, entry),
    );
    this.invisibleWalls = new InvisibleWalls(settings, threadPool, {
      setInvisible: (entry, section, indices) => this.activeGeometry.setInvisible(entry, section, indices),
      rereadIfEdited: (entry) => this.changeDetector.rereadIfEdited(entry),
    });
    this.inheritedMetadata = new InheritedMetadata(new MaterialReader(settings));
    this.changeDetector = new ChangeDetector(settings, {
      entries: this.entries,
      bodyReader,
      onRead: (entry) => this.intake.noteRead(entry),
      activeGeometry: this.activeGeometry,
      inheritedMetadata: this.inheritedMetadata,
      originShifts: this.originShifts,
      threadPool,
    });
    const { entries, pendingNodes, geometry, groups, changeDetector, inheritedMetadata, invisibleWalls } = this;
    const onOtherNode = () => this.countSections();
    this.intake = new NodeIntake(
      { entries, pendingNodes, geometry, groups, changeDetector, inheritedMetadata, invisibleWalls, onOtherNode },
      isLockstep,
    );
    this.serverBodies = new ServerBodies(settings, this.changeDetector.shapeCache, this.timing, {
      add: (serverBody, role) => this.intake.addServerBody(serverBody, role),
      remove: (id) => this.intake.remove(id),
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

  /** False while `work` would find nothing to read. */
  get hasWork(): boolean {
    return (
      !this.isRead || this.pendingNodes.hasArrivals || this.editedMaterials.size > 0 || !this.invisibleWalls.isIdle
    );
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
    return this.groups.revision + this.listenerBodies.revision + (this.lastSnapshot?.revision ?? 0);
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
    // What was read while the probe was on is not in the world.
    if (activeGeometry.isTraced && differs("late"))
      this.searches.visitAll((entry) => activeGeometry.admitAll(entry), 1);
    this.invisibleWalls.takeSettings(settings);
    this.countSections();
    this.geometry.maxTriangles = settings.max_triangles;
    changeDetector.shapeCache.maxTriangles = settings.max_triangles;
    if (MATERIAL_SETTINGS.some(differs)) {
      inheritedMetadata.materials = new MaterialReader(settings);
      inheritedMetadata.clear();
    }
    if (BUILDING_SETTINGS.some(differs)) for (const entry of this.entries.values()) changeDetector.rebuild(entry, true);
    else if (READING_SETTINGS.some(differs)) this.searches.rereadAll();
  }

  /** `seconds` have passed since the last call. */
  lookForEdits(seconds: number): void {
    const { isTraced } = this.activeGeometry;
    const focus = this.focus.isEmpty ? undefined : this.focus.lines;
    const slowdown = this.timing === "lockstep" || this.pendingNodes.size < BUSY.backlog ? 1 : BUSY.slowdown;
    const search = new EditSearch(seconds / slowdown, focus, this.timing);
    const ofColliders = isTraced ? search : new EditSearch(search.seconds / PROBE_SLOWDOWN, focus, this.timing);
    this.changeDetector.lookForEdits(ofColliders);
    // The probe takes no snapshots, and a static body that has moved must still come to rest.
    if (!isTraced) this.changeDetector.followMovers(ofColliders.seconds / ROUND_SECONDS);
    this.invisibleWalls.lookForEdits(search);
    const ancestors = this.inheritedMetadata.poll(ofColliders, ROUND_SECONDS);
    if (ancestors.length > 0) this.searches.rereadBelow(ancestors);
  }

  /** Reads what is new or changed, for as long as there is time. */
  work(seconds: number, listener: Node3D | undefined, hasTime: () => boolean): void {
    const { changeDetector } = this;
    changeDetector.seconds = seconds;
    const worldId = listener?.get_world_3d()?.get_instance_id() ?? changeDetector.worldId;
    if (worldId !== changeDetector.worldId) this.searches.rereadAll();
    changeDetector.worldId = worldId;
    changeDetector.heardViewports.clear();
    const bodies = this.activeGeometry.size;
    const hasNews = this.pendingNodes.size > 0;
    const isFirstRead = !hasNews || this.intake.takeFirst(this.focus.lines, this.isBlank, hasTime);
    if (this.groups.joints.isStale) for (const entry of this.groups.refresh()) changeDetector.rebuild(entry);
    this.takeEditedMaterials();
    this.searches.run(hasTime);
    changeDetector.tasks.run(hasTime);
    this.intake.settle(isFirstRead);
    if (hasNews) this.intake.takeOthers(seconds, hasTime);
    this.invisibleWalls.work(this.areCollidersRead, hasTime);
    if (this.activeGeometry.size !== bodies) this.groups.revision++;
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
    this.lastSnapshot = this.activeGeometry.snapshot(carrier ? this.groups.groupOf(carrier) : 0);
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
    const { pendingNodes, changeDetector, searches, groups } = this;
    return pendingNodes.size + changeDetector.tasks.size + searches.size === 0 && !groups.joints.isStale;
  }

  /** A level that draws nothing has no invisible walls, and its colliders are not counted. */
  private countSections(): void {
    if (!this.invisibleWalls.beginsCounting()) return;
    this.searches.visitAll((entry) => {
      for (const section of entry.sections.values()) this.invisibleWalls.count(section, entry);
    });
  }

  private takeEditedMaterials(): void {
    if (this.editedMaterials.size === 0) return;
    this.inheritedMetadata.materials.forgetResources();
    this.inheritedMetadata.invalidate();
    this.searches.rereadMadeOf(new Set(this.editedMaterials));
    this.editedMaterials.clear();
  }
}
