// Reads each collider entry's shapes, and watches it for the edits and moves that Godot does not signal.

import { displacement, STILL_METRES } from "../../acoustics/math/vector.ts";
import { ChangeWatch, type WatchedGetters } from "../../bindings/change-watch.ts";
import { warnOnce } from "../../bindings/log.ts";
import type { ThreadPool } from "../../bindings/thread-pool.ts";
import type { InstanceId } from "../../bindings/values.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { levelSpace } from "../common/level-space.ts";
import type { ActiveGeometry } from "./active-geometry.ts";
import { type ColliderEntry, isFollowed, labelOfEntry } from "./collider-entry.ts";
import type { InheritedMetadata } from "./inherited-metadata.ts";
import type { OriginShifts } from "./origin-shifts.ts";
import { motionOf, readColliders, transformOf } from "./readers/read-colliders.ts";
import type { ReaderContext } from "./readers/reader-context.ts";
import { ShapeCache, TooManyTriangles } from "./shape-cache.ts";
import { type Task, TaskQueue } from "./task-queue.ts";

/**
 * Each entry with geometry is checked for edits once in this time, and each without in `IDLE_ROUND_SECONDS`. Chosen by
 * hand, for a target of hearing an edit within 0.5 s. Less costs time in every frame.
 */
const ROUND_SECONDS = 0.2;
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
  readonly shapeCache: ShapeCache<ColliderEntry>;
  readonly tasks = new TaskQueue<ColliderEntry>((entry) => this.read(entry));
  private readonly edits = new ChangeWatch<ColliderEntry>();
  private readonly idleEdits = new ChangeWatch<ColliderEntry>();
  private readonly motion = new ChangeWatch<ColliderEntry>();
  /** Fixed entries that have moved lately. */
  private readonly recentlyMoved = new Set<ColliderEntry>();
  /** Those that have yet to follow a shift of the origin. */
  readonly lagging = new Set<ColliderEntry>();

  constructor(
    public settings: Settings,
    private readonly parts: {
      activeGeometry: ActiveGeometry;
      inheritedMetadata: InheritedMetadata;
      originShifts: OriginShifts;
      threadPool: ThreadPool;
      onGone: (entry: ColliderEntry) => void;
    },
  ) {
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
    for (const watch of [this.edits, this.idleEdits, this.motion]) watch.delete(entry);
    this.recentlyMoved.delete(entry);
    this.lagging.delete(entry);
    this.parts.originShifts.setAnchor(entry, false);
    this.shapeCache.release(entry, entry.cachedShapes);
    this.parts.activeGeometry.drop(entry);
  }

  /** Returns the share of a round that is due in this frame. Past `limitMs`, the round takes longer. */
  lookForEdits(frameSeconds: number, limitMs: number): number {
    const share = frameSeconds / ROUND_SECONDS;
    for (const entry of this.edits.poll(share, limitMs)) this.tasks.add(entry);
    for (const entry of this.idleEdits.poll(frameSeconds / IDLE_ROUND_SECONDS, limitMs)) this.tasks.add(entry);
    return share;
  }

  followMovers(share = 1): void {
    for (const entry of this.lagging.size > 0 ? [...this.lagging] : []) {
      this.lagging.delete(entry);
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
    const found = transformOf(entry);
    if (!found) {
      warnOnce(`${labelOfEntry(entry)} was freed. Call Earshot.unregister_body before freeing a body.`, "freed body");
      this.parts.onGone(entry);
      return false;
    }
    const { units_per_metre: unitsPerMetre } = this.settings;
    const transform = levelSpace.transformOf(found, unitsPerMetre);
    const before = entry.sections.size > 0 ? entry.transform : undefined;
    if (before) {
      const rounding = isFollowed(entry) ? 0 : levelSpace.roundingAt(transform.origin, unitsPerMetre);
      if (displacement(before, transform, 1) < STILL_METRES + rounding) return true;
      if (this.parts.originShifts.isLagging(before.origin, transform.origin)) {
        this.lagging.add(entry);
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

  private *read(entry: ColliderEntry): Task {
    const { activeGeometry, inheritedMetadata } = this.parts;
    if (!this.locate(entry)) return;
    const oldShapes = [...entry.cachedShapes];
    const used = new Set<unknown>();
    const named = new Set<number>();
    const watched: WatchedGetters[] = [];
    const context: ReaderContext = {
      entry,
      inheritedMetadata,
      settings: this.settings,
      shapeCache: this.shapeCache,
      watch: (...more) => watched.push(...more),
      fittedShapeOf: (resource) => this.shapeCache.of(resource, entry, watched, used),
      section(key, colliders = entry.sections.get(key)?.colliders) {
        named.add(key);
        if (colliders) activeGeometry.setSection(entry, key, colliders);
      },
    };
    try {
      const worldId = entry.node?.get_world_3d()?.get_instance_id() ?? this.worldId;
      if (worldId === (this.worldId ?? worldId)) yield* this.watching(context, watched);
    } catch (error) {
      if (!(error instanceof TooManyTriangles)) throw error;
      activeGeometry.refuse(entry);
    }
    for (const key of entry.sections.keys()) if (!named.has(key)) activeGeometry.dropSection(entry, key);
    if (isFollowed(entry) && this.locate(entry)) activeGeometry.move(entry);
    entry.isStale = false;
    this.parts.originShifts.setAnchor(entry, !isFollowed(entry) && entry.sections.size > 0);
    this.shapeCache.release(
      entry,
      oldShapes.filter((cached) => !used.has(cached)),
    );
  }

  /** The watch is set before the first yield, so that an edit made during a long read is noticed. */
  private *watching(context: ReaderContext, watched: WatchedGetters[]): Task {
    const { entry } = context;
    let watchedCount = 0;
    for (const pause of readColliders(context)) {
      if (watchedCount === 0) this.edits.set(entry, [...watched, ...motionOf(entry)], entry.node);
      watchedCount = watched.length;
      yield pause;
    }
    const hasPaused = watchedCount > 0;
    if (hasPaused && this.edits.hasChanged(entry)) this.tasks.add(entry);
    const isMover = isFollowed(entry) && entry.sections.size > 0;
    // A node with only its metadata to watch has no geometry, and is checked less often.
    const isIdle = watched.length === 1 && entry.node !== undefined;
    (isIdle ? this.edits : this.idleEdits).delete(entry);
    const hasPlace = entry.sections.size > 0 && !isMover;
    if (hasPlace) this.edits.set(entry, [...watched, ...motionOf(entry)], entry.node);
    else (isIdle ? this.idleEdits : this.edits).set(entry, watched);
    if (isMover) this.motion.set(entry, motionOf(entry), entry.node);
    else this.motion.delete(entry);
  }
}
