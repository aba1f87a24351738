// Reads each collider entry's shapes, and watches it for the edits and moves that Godot does not signal.

import { displacement, STILL_METRES } from "../../acoustics/math/vector.ts";
import { ChangeWatch } from "../../bindings/change-watch.ts";
import { PhysicsBody3D } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { BodyReader } from "../../bindings/scene-functions.ts";
import type { ThreadPool } from "../../bindings/thread-pool.ts";
import type { InstanceId } from "../../bindings/values.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { levelSpace } from "../common/level-space.ts";
import { isInTree } from "../common/nodes.ts";
import type { ActiveGeometry } from "./active-geometry.ts";
import { type ColliderEntry, isFollowed, labelOfEntry } from "./collider-entry.ts";
import type { EditSearch } from "./edit-search.ts";
import type { EntryTable } from "./entry-table.ts";
import type { InheritedMetadata } from "./inherited-metadata.ts";
import type { OriginShifts } from "./origin-shifts.ts";
import { readColliders, transformOf } from "./readers/read-colliders.ts";
import { Reading } from "./readers/reading.ts";
import { ShapeCache, TooManyTriangles } from "./shape-cache.ts";
import { type Task, TaskQueue } from "./task-queue.ts";

/**
 * Each entry with geometry is checked for edits once in this time, and each without in `IDLE_ROUND_SECONDS`. Chosen by
 * hand, for a target of hearing an edit within 0.5 s. Less costs time in every frame.
 */
export const ROUND_SECONDS = 0.2;
const IDLE_ROUND_SECONDS = 2;
/**
 * A fixed body that has moved is followed as a mover until it has been still for this long. Chosen by hand: less
 * rebuilds the static geometry more often.
 */
const RESTED_SECONDS = 2;

export class ChangeDetector {
  seconds = 0;
  /** Only the listener's world is heard. Undefined for any. */
  worldId?: InstanceId;
  /** Whether the viewports that have been met in this frame show that world. */
  readonly heardViewports = new Map<InstanceId, boolean>();
  readonly shapeCache: ShapeCache<ColliderEntry>;
  readonly tasks = new TaskQueue<ColliderEntry>(
    (entry) => this.read(entry),
    ({ node }) => !node || isInTree(node),
  );
  private readonly edits: ChangeWatch<ColliderEntry>;
  private readonly idleEdits: ChangeWatch<ColliderEntry>;
  private readonly motion: ChangeWatch<ColliderEntry>;
  /** Fixed entries that have moved lately. */
  private readonly recentlyMoved = new Set<ColliderEntry>();
  /** Those that are located again with the movers: server bodies, and what has yet to follow a shift of the origin. */
  readonly unlocated = new Set<ColliderEntry>();

  constructor(
    public settings: Settings,
    readonly parts: {
      entries: EntryTable;
      bodyReader: BodyReader;
      activeGeometry: ActiveGeometry;
      inheritedMetadata: InheritedMetadata;
      originShifts: OriginShifts;
      threadPool: ThreadPool;
      /** Called at the end of each reading, however it ends. */
      onRead: (entry: ColliderEntry) => void;
    },
  ) {
    [this.edits, this.idleEdits, this.motion] = [0, 1, 2].map(() => new ChangeWatch(parts.entries));
    this.shapeCache = new ShapeCache(parts.threadPool, (entry) => this.tasks.add(entry), labelOfEntry);
  }

  /** With `isRescaled`, its new place in metres is no move. */
  rebuild(entry: ColliderEntry, isRescaled = false): void {
    if (isRescaled) entry.transform = undefined;
    this.tasks.cancel(entry);
    entry.isStale = true;
    this.tasks.add(entry);
  }

  forget(entry: ColliderEntry): void {
    this.tasks.cancel(entry);
    this.edits.delete(entry);
    this.idleEdits.delete(entry);
    this.motion.delete(entry);
    this.recentlyMoved.delete(entry);
    this.unlocated.delete(entry);
    this.parts.originShifts.setAnchor(entry, false);
    if (entry.cachedShapes) this.shapeCache.release(entry);
    this.parts.activeGeometry.drop(entry);
  }

  lookForEdits(search: EditSearch): void {
    for (const entry of search.poll(this.edits, ROUND_SECONDS)) this.tasks.add(entry);
    for (const entry of search.poll(this.idleEdits, IDLE_ROUND_SECONDS)) this.tasks.add(entry);
  }

  followMovers(share = 1): void {
    for (const entry of this.unlocated.size > 0 ? [...this.unlocated] : []) {
      this.unlocated.delete(entry);
      if (!isFollowed(entry)) this.checkPlace(entry);
      else if (this.locate(entry)) this.parts.activeGeometry.move(entry);
    }
    for (const entry of this.motion.poll(share)) if (this.locate(entry)) this.parts.activeGeometry.move(entry);
    for (const entry of this.recentlyMoved) {
      if (this.seconds - (entry.movedAtSeconds ?? 0) < RESTED_SECONDS) continue;
      entry.movedAtSeconds = undefined;
      this.recentlyMoved.delete(entry);
      this.motion.delete(entry);
      this.rebuild(entry);
    }
  }

  /** For a fixed entry whose first move cannot wait for the next round. */
  checkPlace(entry: ColliderEntry): void {
    if (!isFollowed(entry) && entry.sections.size > 0 && this.locate(entry) && isFollowed(entry)) this.tasks.add(entry);
  }

  /** Checks it now, ahead of its turn. Returns true if it is to be read again. */
  rereadIfEdited(entry: ColliderEntry): boolean {
    const isEdited = this.edits.hasChanged(entry);
    if (isEdited) this.tasks.add(entry);
    return isEdited;
  }

  /** False for an entry that is gone. */
  private locate(entry: ColliderEntry): boolean {
    const { units_per_metre: unitsPerMetre } = this.settings;
    const transform = transformOf(entry, unitsPerMetre);
    // A node that has left is on its way through the queue.
    if (!transform) return false;
    const before = entry.sections.size > 0 ? entry.transform : undefined;
    if (before) {
      const rounding = isFollowed(entry) ? 0 : levelSpace.roundingAt(transform.origin, unitsPerMetre);
      if (displacement(before, transform, 1) < STILL_METRES + rounding) return true;
      if (this.parts.originShifts.isLagging(before.origin, transform.origin)) {
        this.unlocated.add(entry);
        return true;
      }
    }
    if (before && entry.role === "fixed") {
      this.parts.originShifts.setAnchor(entry, false);
      entry.isStale ||= !isFollowed(entry);
      entry.movedAtSeconds = this.seconds;
      this.recentlyMoved.add(entry);
    }
    entry.transform = transform;
    return true;
  }

  private isInHeardWorld({ node }: ColliderEntry): boolean {
    if (!node || this.worldId === undefined) return true;
    const viewportId = native.viewportIdOf(node);
    let isHeard = this.heardViewports.get(viewportId);
    if (isHeard !== undefined) return isHeard;
    isHeard = (node.get_world_3d()?.get_instance_id() ?? this.worldId) === this.worldId;
    this.heardViewports.set(viewportId, isHeard);
    return isHeard;
  }

  private *read(entry: ColliderEntry): Task {
    const { activeGeometry, originShifts } = this.parts;
    const reading = new Reading(entry, this, this.parts);
    try {
      if (!this.locate(entry)) return;
      if (this.isInHeardWorld(entry)) {
        const steps = readColliders(reading);
        let hasPaused = false;
        for (let step = steps.next(); !step.done; step = steps.next()) {
          // Set before the first pause, so that an edit made during a long reading is noticed.
          if (!hasPaused) this.watch(this.edits, reading, true);
          hasPaused = true;
          yield step.value;
        }
        if (hasPaused && this.edits.hasChanged(entry)) this.tasks.add(entry);
        reading.dropUnnamed();
        this.watchFromNowOn(reading);
      } else {
        reading.dropUnnamed();
      }
    } catch (error) {
      if (!(error instanceof TooManyTriangles)) throw error;
      activeGeometry.refuse(entry);
      reading.dropUnnamed();
    } finally {
      this.parts.onRead(entry);
    }
    const isMover = isFollowed(entry);
    if (isMover && this.locate(entry)) activeGeometry.move(entry);
    if (entry.isStale) entry.isStale = false;
    originShifts.setAnchor(entry, !isMover && entry.sections.size > 0);
  }

  private watch(watch: ChangeWatch<ColliderEntry>, { entry, watched }: Reading, isPlaceWatched: boolean): void {
    const { node, reach } = entry;
    const bodyReader = PhysicsBody3D.is(node) ? this.parts.bodyReader : undefined;
    if (node) watch.set(entry, watched, { node, reach, isPlaceWatched, bodyReader });
  }

  private watchFromNowOn(reading: Reading): void {
    const { entry, watched } = reading;
    const { node } = entry;
    const hasGeometry = entry.sections.size > 0;
    const isMover = hasGeometry && isFollowed(entry);
    // A node with only its metadata to watch has no geometry, and is checked less often.
    const isIdle = watched.length === 1 && node !== undefined && !PhysicsBody3D.is(node);
    if (isIdle || this.idleEdits.size > 0) (isIdle ? this.edits : this.idleEdits).delete(entry);
    this.watch(isIdle ? this.idleEdits : this.edits, reading, hasGeometry && !isMover);
    if (isMover && node) this.motion.set(entry, [], { node, reach: 0, isPlaceWatched: true });
    else if (this.motion.size > 0) this.motion.delete(entry);
  }
}
