// Keeps an index of all that the level draws in step with the scene tree.

import { packTransforms } from "../../../acoustics/math/arrays.ts";
import { ChangeWatch } from "../../../bindings/change-watch.ts";
import { native } from "../../../bindings/native.ts";
import type { ThreadPool } from "../../../bindings/thread-pool.ts";
import type { InstanceId } from "../../../bindings/values.ts";
import type { VisualIndex } from "../../../bindings/visual-kernels.ts";
import { IdMap } from "../../common/id-map.ts";
import { levelSpace } from "../../common/level-space.ts";
import { isInTree } from "../../common/nodes.ts";
import type { EditSearch } from "../edit-search.ts";
import { type Task, TaskQueue } from "../task-queue.ts";
import { readVisual, type VisualNode } from "./read-visual.ts";
import { type SharedMesh, VisualMeshes } from "./visual-meshes.ts";

/** Each visual is checked for moves and edits once in this time. Chosen by hand: less costs time in every frame. */
const ROUND_SECONDS = 1;
/**
 * Visuals that have moved or changed are read again at this rate, since a game may move thousands all the time. Chosen
 * by hand: more lengthens every frame of such a game, and with fewer a wall comes back later when its mesh moves in.
 */
const CHANGES_PER_FRAME = 4;
/** Visuals that are checked between looks at the clock. Chosen by hand: more overshoot the frame's budget further. */
const CHECKS_PER_STEP = 128;

interface Visual {
  id: InstanceId;
  node: VisualNode;
  /** From its origin, in units. */
  reach: number;
  /** Of its parts in the index. */
  keys: number[];
  meshes: Set<SharedMesh<Visual>>;
}

export class Visuals {
  readonly tasks = new TaskQueue<Visual>(
    (visual) => this.read(visual),
    ({ node }) => isInTree(node),
  );
  private readonly all = new IdMap<Visual>();
  private readonly meshes: VisualMeshes<Visual>;
  private readonly meshesByKey = new Map<number, SharedMesh<Visual>>();
  private readonly watch = new ChangeWatch<Visual>();
  private readonly changed = new Set<Visual>();
  private readonly unplaced = new Set<Visual>();
  private nextKey = 1;

  constructor(
    private readonly index: VisualIndex,
    private readonly threadPool: ThreadPool,
    private unitsPerMetre: number,
  ) {
    this.meshes = new VisualMeshes(threadPool, (visual) => this.changed.add(visual));
  }

  get size(): number {
    return this.all.size;
  }

  /** One that draws something, and will not say where. */
  get unplacedNode(): VisualNode | undefined {
    const [first] = this.unplaced;
    return first?.node;
  }

  /** One that it has is read again. */
  add(id: InstanceId, node: VisualNode, reach: number): void {
    let visual = this.all.get(id);
    if (!visual) {
      visual = { id, node, reach, keys: [], meshes: new Set() };
      this.all.add(id, visual);
    }
    this.tasks.add(visual);
  }

  /** False if it was no visual. */
  remove(id: InstanceId): boolean {
    const visual = this.all.take(id);
    if (!visual) return false;
    this.tasks.cancel(visual);
    for (const set of [this.watch, this.changed, this.unplaced]) set.delete(visual);
    this.unindex(visual);
    for (const mesh of visual.meshes) this.meshes.release(mesh, visual);
    return true;
  }

  setUnits(unitsPerMetre: number): void {
    if (unitsPerMetre !== this.unitsPerMetre) for (const visual of this.all.values()) this.tasks.add(visual);
    this.unitsPerMetre = unitsPerMetre;
  }

  lookForEdits(search: EditSearch): void {
    this.meshes.advance(search.seconds);
    for (const visual of search.poll(this.watch, ROUND_SECONDS)) this.changed.add(visual);
  }

  /** Queues a frame's share of those that have changed. */
  takeChanges(): void {
    let count = 0;
    for (const visual of this.changed) {
      if (count++ === CHANGES_PER_FRAME) return;
      this.changed.delete(visual);
      this.tasks.add(visual);
    }
  }

  /** Checks every visual now, and queues all that have changed. */
  *catchUp(): Task {
    for (let left = this.watch.size + 1; left > 0; left -= CHECKS_PER_STEP) {
      for (const visual of this.watch.poll(CHECKS_PER_STEP / this.watch.size)) this.changed.add(visual);
      yield;
    }
    for (const visual of this.changed) this.tasks.add(visual);
    this.changed.clear();
  }

  *readTrianglesOf(key: number): Task {
    const mesh = this.meshesByKey.get(key);
    if (mesh) yield* this.meshes.read(mesh);
  }

  release(): void {
    for (const { id } of [...this.all.values()]) this.remove(id);
  }

  private unindex(visual: Visual): void {
    for (const key of visual.keys.splice(0)) {
      native.removeVisual(this.index, key);
      this.meshesByKey.delete(key);
    }
  }

  private *read(visual: Visual): Task {
    const used = new Map<unknown, SharedMesh<Visual>>();
    const parts = yield* readVisual(visual.node, {
      threadPool: this.threadPool,
      watch: (...watched) =>
        this.watch.set(visual, watched, { node: visual.node, reach: visual.reach, isPlaceWatched: true }),
      meshOf: (resource) => {
        const mesh = this.meshes.of(resource, visual);
        visual.meshes.add(mesh);
        used.set(mesh.handle, mesh);
        return mesh;
      },
    });
    this.unindex(visual);
    if (parts) this.unplaced.delete(visual);
    else this.unplaced.add(visual);
    const transform = packTransforms([levelSpace.transformOf(visual.node.get_global_transform(), this.unitsPerMetre)]);
    for (const { handle, copies } of parts ?? []) {
      const key = this.nextKey++;
      const mesh = used.get(handle);
      if (mesh) this.meshesByKey.set(key, mesh);
      visual.keys.push(key);
      native.addVisual(this.index, key, handle, copies ? [copies] : [], transform);
    }
    for (const mesh of visual.meshes) {
      if (used.has(mesh.handle)) continue;
      visual.meshes.delete(mesh);
      this.meshes.release(mesh, visual);
    }
  }
}
