// Finds out which static colliders have a mesh, and counts them.
import { packTransforms } from "../../../acoustics/math/arrays.ts";
import { compose, type Transform } from "../../../acoustics/math/vector.ts";
import { native } from "../../../bindings/native.ts";
import type { ThreadPool } from "../../../bindings/thread-pool.ts";
import type { ColliderSamples, VisualIndex } from "../../../bindings/visual-kernels.ts";
import { type ColliderEntry, isFollowed, materialsOf, type Section } from "../collider-entry.ts";
import { resultOf, type Task, TaskQueue } from "../task-queue.ts";
import type { Visuals } from "./visuals.ts";

/** Sampling a triangle takes about this share of the time of building it, which is what the thread pool goes by. */
const SAMPLING_COST = 0.1;
/**
 * The samples of a collider with more triangles are kept for when it is measured again. Chosen by hand: they take 14 kB,
 * and fewer would keep them for colliders that are quick to sample.
 */
const KEPT_SAMPLES_TRIANGLES = 2000;

export interface CountedCollider {
  key: number;
  entry: ColliderEntry;
  section: Section;
  /** Among the section's colliders. */
  index: number;
  /** Into the world, in metres. */
  transform: Transform;
  /** Untagged, and upright for all that is known. */
  isCandidate: boolean;
  hasMesh: boolean;
  samples?: ColliderSamples;
}

export class ColliderCensus {
  total = 0;
  withMesh = 0;
  candidates = 0;
  /** The candidates that have been measured, and have no mesh. */
  readonly bare = new Set<CountedCollider>();
  private readonly tasks = new TaskQueue<CountedCollider>((collider) => this.measure(collider));
  /** Those that are no candidates matter only while some candidate is bare, and are not measured before. */
  private readonly deferred = new Set<CountedCollider>();
  private readonly byKey = new Map<number, CountedCollider>();
  private readonly bySection = new Map<Section, { measured: CountedCollider[]; withOwnMesh: number }>();
  private nextKey = 1;

  constructor(
    private readonly index: VisualIndex,
    private readonly visuals: Visuals,
    private readonly threadPool: ThreadPool,
    /** Called when measuring puts a collider into `bare`, or takes it out. */
    private readonly onChange: (collider: CountedCollider) => void,
  ) {}

  has(section: Section): boolean {
    return this.bySection.has(section);
  }

  add(entry: ColliderEntry, section: Section): void {
    const { transform: placed } = entry;
    if (isFollowed(entry) || !placed) return;
    const counted = { measured: [] as CountedCollider[], withOwnMesh: 0 };
    section.colliders.forEach((collider, index) => {
      const { wallCheck } = collider;
      if (!wallCheck || !materialsOf(collider).some(Boolean)) return;
      if (wallCheck === "hasOwnMesh") {
        counted.withOwnMesh++;
        return;
      }
      const isCandidate = wallCheck === "mayBeInvisible";
      const made = { key: this.nextKey++, entry, section, index, transform: placed, isCandidate, hasMesh: false };
      counted.measured.push(made);
      this.byKey.set(made.key, made);
      this.candidates += Number(isCandidate);
      this.queue(made);
    });
    this.total += counted.measured.length + counted.withOwnMesh;
    this.withMesh += counted.withOwnMesh;
    this.bySection.set(section, counted);
  }

  remove(section: Section): CountedCollider[] {
    const counted = this.bySection.get(section);
    if (!counted) return [];
    this.bySection.delete(section);
    this.total -= counted.measured.length + counted.withOwnMesh;
    this.withMesh -= counted.withOwnMesh;
    for (const collider of counted.measured) {
      this.withMesh -= Number(collider.hasMesh);
      this.candidates -= Number(collider.isCandidate);
      this.byKey.delete(collider.key);
      this.tasks.cancel(collider);
      this.deferred.delete(collider);
      native.forgetCollider(this.index, collider.key);
      this.bare.delete(collider);
    }
    return counted.measured;
  }

  /** Returns true once all is measured that matters. */
  work(hasTime: () => boolean): boolean {
    for (;;) {
      for (let key = native.takeOutdatedCollider(this.index); key; key = native.takeOutdatedCollider(this.index)) {
        const collider = this.byKey.get(key);
        if (collider) this.queue(collider);
        if (!hasTime()) return false;
      }
      this.tasks.run(hasTime);
      if (this.tasks.size > 0) return false;
      if (this.bare.size === 0 || this.deferred.size === 0) return true;
      for (const collider of this.deferred) {
        this.deferred.delete(collider);
        this.tasks.add(collider);
        if (!hasTime()) return false;
      }
    }
  }

  private queue(collider: CountedCollider): void {
    if (collider.isCandidate) this.tasks.add(collider);
    else this.deferred.add(collider);
  }

  private *measure(collider: CountedCollider): Task {
    const { shape, transform } = collider.section.colliders[collider.index];
    const triangles = native.triangleCount(shape);
    const placed = packTransforms([compose(collider.transform, transform)]);
    const samples =
      collider.samples ??
      (yield* resultOf(this.threadPool.start(SAMPLING_COST * triangles, "sampleCollider", shape, placed)));
    if (triangles > KEPT_SAMPLES_TRIANGLES) collider.samples = samples;
    if (collider.isCandidate && !native.isUpright(samples)) {
      collider.isCandidate = false;
      this.candidates--;
      this.queue(collider);
      return;
    }
    let answer = native.measureCollider(this.index, collider.key, samples);
    while (answer < 0) {
      yield* this.visuals.readTrianglesOf(-answer);
      answer = native.measureCollider(this.index, collider.key, samples);
    }
    this.withMesh += answer - Number(collider.hasMesh);
    collider.hasMesh = answer > 0;
    const isBare = collider.isCandidate && !collider.hasMesh;
    if (isBare === this.bare.has(collider)) return;
    if (isBare) this.bare.add(collider);
    else this.bare.delete(collider);
    this.onChange(collider);
  }
}
