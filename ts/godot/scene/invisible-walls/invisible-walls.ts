// Decides which colliders are invisible walls: static, untagged and upright, with no mesh, in a level where most others
// have one. A collider stays for as long as any of that is in doubt.

import { native } from "../../../bindings/native.ts";
import type { TakenNode } from "../../../bindings/scene-functions.ts";
import type { ThreadPool } from "../../../bindings/thread-pool.ts";
import type { InstanceId } from "../../../bindings/values.ts";
import type { Settings } from "../../../shared/settings-table.ts";
import type { ColliderEntry, Section } from "../collider-entry.ts";
import type { EditSearch } from "../edit-search.ts";
import { type Task, TaskQueue } from "../task-queue.ts";
import { ColliderCensus, type CountedCollider } from "./collider-census.ts";
import { LeftOutColliders } from "./left-out-colliders.ts";
import { isVisual } from "./read-visual.ts";
import { Visuals } from "./visuals.ts";

/**
 * A collider is a simpler thing than what is drawn, and may stand this far off it. Chosen by hand: more keeps clips that
 * stand near walls, and less loses walls with rough colliders.
 */
export const MESH_REACH_METRES = 0.5;
/** "Most" of a collider's area, and of a level's colliders. */
const MOST = 0.5;

interface Geometry {
  setInvisible(entry: ColliderEntry, section: Section, indices: number[]): void;
  rereadIfEdited(entry: ColliderEntry): boolean;
}

export class InvisibleWalls {
  readonly leftOut = new LeftOutColliders();
  private readonly visuals: Visuals;
  private readonly census: ColliderCensus;
  /** Bare colliders that are not left out. */
  private readonly suspects = new Set<CountedCollider>();
  /** The suspects from before the visuals were last checked. A mesh may have come with any other, and not been seen. */
  private confirmed = new Set<CountedCollider>();
  private readonly checks = new TaskQueue<"visuals">(() => this.confirm());
  /** Left out, and to be brought back. */
  private readonly cleared = new Set<CountedCollider>();
  private isOn = false;
  /** False until the level draws something. */
  private isCounting = false;
  /** True from when a node comes or goes until that has been judged. Meshes that only move do not set it. */
  private hasNews = false;
  isIdle = true;

  constructor(
    settings: Settings,
    threadPool: ThreadPool,
    private readonly geometry: Geometry,
  ) {
    const index = native.makeVisualIndex(MESH_REACH_METRES, MOST);
    this.visuals = new Visuals(index, threadPool, settings.units_per_metre);
    this.census = new ColliderCensus(index, this.visuals, threadPool, (collider) => this.noteChange(collider));
  }

  get isSettled(): boolean {
    return !this.hasNews || (!this.isNeeded && this.leftOut.size === 0);
  }

  /** Why the colliders that have no mesh are left out or not. */
  get summary() {
    const { total, withMesh, bare } = this.census;
    return { total, withMesh, bare: this.isOn ? bare.size : 0, unplacedNode: this.visuals.unplacedNode };
  }

  takeSettings(settings: Settings): void {
    this.hasNews ||= this.isOn !== settings.skip_invisible_walls;
    this.isOn = settings.skip_invisible_walls;
    this.visuals.setUnits(settings.units_per_metre);
  }

  nodeAdded({ id, node, reach }: TakenNode): void {
    if (!isVisual(node)) return;
    this.visuals.add(id, node, reach);
    this.hasNews = true;
  }

  nodeRemoved(id: InstanceId): void {
    if (this.visuals.remove(id)) this.hasNews = true;
  }

  /** Returns true once, when `count` must be told of the sections that have come so far. */
  beginsCounting(): boolean {
    if (this.isCounting || !this.isOn || this.visuals.size === 0) return false;
    this.isCounting = true;
    return true;
  }

  /** For a section from before it began to count. */
  count(section: Section, entry: ColliderEntry): void {
    if (!this.census.has(section)) this.sectionChanged(section, entry);
  }

  /** The section has all its colliders again. Without an entry, it is gone. */
  sectionChanged(section: Section, entry?: ColliderEntry): void {
    if (!this.isCounting) return;
    for (const collider of this.census.remove(section)) {
      this.leftOut.delete(collider);
      this.noteChange(collider);
    }
    if (entry) this.census.add(entry, section);
    this.hasNews = true;
  }

  lookForEdits(search: EditSearch): void {
    if (!this.isNeeded) return;
    this.visuals.lookForEdits(search);
    if (this.isIdle) this.visuals.takeChanges();
  }

  /** Nothing is left out until all the level's colliders are read. */
  work(areCollidersRead: boolean, hasTime: () => boolean): void {
    this.isIdle = this.isNeeded ? this.judge(areCollidersRead, hasTime) : this.bringBack(this.leftOut, hasTime);
    if (this.isIdle) this.hasNews = false;
  }

  release(): void {
    this.visuals.release();
  }

  private get isNeeded(): boolean {
    return this.isOn && this.census.candidates > 0 && this.visuals.size > 0;
  }

  /** Returns true once there is no more to do. */
  private judge(areCollidersRead: boolean, hasTime: () => boolean): boolean {
    const { visuals, census } = this;
    for (;;) {
      this.checks.run(hasTime);
      visuals.tasks.run(hasTime);
      if (this.checks.size + visuals.tasks.size > 0) return false;
      const isMeasured = census.work(hasTime);
      if (!this.bringBack(this.cleared, hasTime) || !isMeasured || !areCollidersRead) return false;
      const isDressed = census.withMesh > MOST * (census.total - 1) && !visuals.unplacedNode;
      if (!isDressed) {
        this.confirmed.clear();
        return this.bringBack(this.leftOut, hasTime);
      }
      for (const collider of this.confirmed) {
        const isSuspect = this.suspects.has(collider);
        // It may have moved along with its mesh.
        if (isSuspect && this.geometry.rereadIfEdited(collider.entry)) return false;
        this.confirmed.delete(collider);
        if (isSuspect) this.setLeftOut(collider, true);
        if (!hasTime()) return false;
      }
      if (this.suspects.size === 0) return true;
      this.checks.add("visuals");
    }
  }

  private *confirm(): Task {
    const suspects = new Set(this.suspects);
    yield* this.visuals.catchUp();
    this.confirmed = suspects;
  }

  private noteChange(collider: CountedCollider): void {
    const [isBare, isLeftOut] = [this.census.bare.has(collider), this.leftOut.has(collider)];
    this.cleared.delete(collider);
    this.suspects.delete(collider);
    if (isBare !== isLeftOut) (isBare ? this.suspects : this.cleared).add(collider);
  }

  private bringBack(colliders: Set<CountedCollider> | LeftOutColliders, hasTime: () => boolean): boolean {
    for (const collider of colliders) {
      this.setLeftOut(collider, false);
      if (!hasTime()) break;
    }
    return colliders.size === 0;
  }

  private setLeftOut(collider: CountedCollider, isLeftOut: boolean): void {
    const { entry, section, index } = collider;
    if (isLeftOut) this.leftOut.add(collider);
    else this.leftOut.delete(collider);
    this.noteChange(collider);
    const others = (section.invisible ?? []).filter((other) => other !== index);
    this.geometry.setInvisible(entry, section, isLeftOut ? [...others, index] : others);
  }
}
