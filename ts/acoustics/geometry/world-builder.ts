// Bodies in, a world out. Static bodies that come together are one batch, and batches are merged into a few pieces.
// An edit touches one small piece; a piece that takes long to build joins the world when it is ready.

import type { Kernels, Mesh, Pending, Piece } from "../kernels.ts";
import { joinArrays } from "../math/arrays.ts";
import {
  compose,
  displacement,
  IDENTITY,
  invertRigid,
  rigidPart,
  STILL_METRES,
  type Transform,
} from "../math/vector.ts";
import { type Body, joinPacked, type Packed, packBody, packParts, type Solid, solidsInWorld } from "./body.ts";
import { Hollows } from "./hollows.ts";
import { isInstanced, type LaterBuilder, Meshes, type SharedMesh } from "./meshes.ts";
import { Volumes } from "./voxel-pieces.ts";
import { makeWorld, type Stage } from "./world.ts";

/** A new static piece takes in earlier ones up to this size, so that streaming does not leave hundreds. */
const MERGED_TRIANGLES = 4000;
/** Beyond that it takes in those of at most twice its own size, up to this. */
const LARGEST_MERGED_TRIANGLES = 200_000;
/** Joining more would hold a frame. */
const MOST_MERGED_SHAPES = 800;
/** Smaller movers change a room's sound less, in proportion. */
const LARGE_MOVER_METRES = 1;
const MOST_STIR_AT_ONCE = 0.6;
const RESCALED = 1e-3;

interface Batch extends Packed {
  bodies: number;
  /** The one that is in the world, and one that is being built to take its place. */
  holdings: Holding[];
  /** Bodies that stay until this batch is in the world. */
  replaced: Body[];
}

interface Entry {
  /** Views into its batch, once it has one. */
  packed: Packed;
  batch?: Batch;
  shared?: SharedMesh;
  replaces?: Body;
}

interface Holding {
  id: number;
  batches: Batch[];
  mesh: Pending<Mesh>;
  /** Undefined after its parts have changed. */
  piece?: Piece;
  pose: Transform;
  kind: "merged" | "instance" | "mover";
}

const trianglesOf = (batches: Batch[]) => batches.reduce((sum, batch) => sum + batch.triangles, 0);
const shapesOf = (batches: Batch[]) => batches.reduce((sum, batch) => sum + batch.shapes.length, 0);

export class Geometry {
  /** Instances count once. */
  maxTriangles = Infinity;
  readonly volumes: Volumes;
  readonly hollows: Hollows;
  private builtTriangles = 0;
  private placedTriangles = 0;
  private readonly meshes: Meshes;
  private readonly entries = new Map<Body, Entry>();
  private readonly waiting = new Set<Entry>();
  private readonly live = new Set<Holding>();
  private readonly building = new Set<Holding>();
  private nextPieceId = 1;
  private current: Stage;
  private isEdited = false;
  private stir = 0;

  constructor(
    private readonly kernels: Kernels,
    later?: LaterBuilder,
  ) {
    this.meshes = new Meshes(kernels, later);
    this.hollows = new Hollows(kernels, this.meshes);
    this.volumes = new Volumes(kernels, () => this.nextPieceId++);
    this.current = { world: makeWorld(kernels, []), edition: 0, stir: 0 };
  }

  /** True while some body has yet to join the world. */
  get isBehind(): boolean {
    return this.waiting.size > 0 || [...this.building].some(({ batches }) => batches[0].holdings.length === 1);
  }

  /** `replaces` is removed at the moment that the body joins the world. False where there is no room for it. */
  add(body: Body, replaces?: Body): boolean {
    const isMoving = body.movingRadiusMetres !== undefined;
    const [first] = body.solids;
    const shapes = body.solids.length === 1 ? [first.shape] : [];
    const isInstance = shapes.length > 0 && isInstanced({ shapes, triangles: this.kernels.triangleCount(first.shape) });
    const pose = isMoving
      ? rigidPart(body.transform)
      : isInstance && rigidPart(compose(body.transform, first.transform));
    const packed = packBody(this.kernels, body, pose ? compose(invertRigid(pose), body.transform) : body.transform);
    const entry: Entry = { packed, shared: isInstance ? this.meshes.share(packed) : undefined, replaces };
    const added = entry.shared?.users ? 0 : packed.triangles;
    const freed = (replaces && this.entries.get(replaces)?.packed.triangles) ?? 0;
    if (this.builtTriangles + added - freed > this.maxTriangles) {
      if (replaces) this.remove(replaces);
      return false;
    }
    this.builtTriangles += added;
    this.placedTriangles += packed.triangles;
    if (entry.shared) entry.shared.users++;
    this.entries.set(body, entry);
    if (pose) this.hold([this.batchOf([entry])], isMoving ? "mover" : "instance", pose, entry.shared);
    else this.waiting.add(entry);
    if (isMoving) this.noteStir(body, Infinity);
    return true;
  }

  remove(body: Body): void {
    const entry = this.entries.get(body);
    if (!entry) return;
    const { packed, batch, shared, replaces } = entry;
    this.entries.delete(body);
    this.placedTriangles -= packed.triangles;
    if (!shared || --shared.users === 0) this.builtTriangles -= packed.triangles;
    if (replaces) this.remove(replaces);
    if (this.waiting.delete(entry) || !batch) return;
    packed.parts.fill(0);
    // A later merge leaves out what has no place.
    packed.transforms.fill(Number.NaN);
    batch.triangles -= packed.triangles;
    batch.bodies--;
    this.touch(body, batch);
    for (const holding of [...batch.holdings])
      if (holding.batches.every(({ bodies }) => bodies === 0)) this.drop(holding);
  }

  /** For solids that differ from the body's own in their materials alone. Nothing is rebuilt. */
  repaint(body: Body, solids: Solid[]): void {
    body.solids = solids;
    const entry = this.entries.get(body);
    entry?.packed.parts.set(packParts(this.kernels, body));
    if (entry?.batch) this.touch(body, entry.batch);
  }

  move(body: Body, transform: Transform): void {
    const metres = displacement(body.transform, transform, body.movingRadiusMetres ?? 1);
    if (metres < STILL_METRES) return;
    const holding = this.entries.get(body)?.batch?.holdings[0];
    const pose = rigidPart(transform);
    const stretch = (rigid: Transform, whole: Transform) => compose(invertRigid(rigid), whole);
    if (
      holding?.kind === "mover" &&
      displacement(stretch(holding.pose, body.transform), stretch(pose, transform), 1) < RESCALED
    ) {
      body.transform = transform;
      holding.pose = pose;
      this.noteStir(body, metres);
    } else {
      this.remove(body);
      body.transform = transform;
      this.add(body);
    }
  }

  /** Builds what has changed. While nothing has, it returns the same object. */
  stage(): Stage {
    if (this.waiting.size > 0) this.buildWaiting();
    for (const holding of this.building) if (holding.mesh()) this.admit(holding);
    if (this.building.size === 0 && this.isEdited) this.mergeWith([]);
    const upheaval = this.volumes.takeUpheaval();
    this.isEdited ||= upheaval.isEdited;
    this.stir = Math.max(this.stir, Math.min(upheaval.stir, MOST_STIR_AT_ONCE));
    if (!this.isEdited && this.stir === 0) return this.current;
    const posed = [...this.live].map((holding) => {
      holding.piece ??= this.kernels.makePiece(
        holding.mesh() as Mesh,
        joinArrays(holding.batches.map((batch) => batch.parts)),
        holding.id,
      );
      return { piece: holding.piece, pose: holding.pose, isMoving: holding.kind === "mover" };
    });
    const { world, edition, stir } = this.current;
    this.current = {
      world: makeWorld(this.kernels, [...posed, ...this.volumes.all], [world]),
      edition: edition + Number(this.isEdited),
      stir: stir + this.stir,
    };
    this.isEdited = false;
    this.stir = 0;
    return this.current;
  }

  has(body: Body): boolean {
    return this.entries.has(body);
  }

  /** All that has been added, and has no successor. */
  bodies(): Body[] {
    const replaced = new Set<Body>();
    for (const { replaces } of this.entries.values()) if (replaces) replaced.add(replaces);
    return [...this.entries.keys()].filter((body) => !replaced.has(body));
  }

  /** The same with the voxels, each placed in the world. */
  solids(): Solid[] {
    return [...this.bodies().flatMap(solidsInWorld), ...this.volumes.solids()];
  }

  counts(): { pieces: number; triangles: number } {
    return { pieces: this.live.size + this.volumes.size, triangles: this.placedTriangles };
  }

  private noteStir(body: Body, metres: number): void {
    const weight = Math.min(1, Math.max(body.movingRadiusMetres ?? 0, STILL_METRES) / LARGE_MOVER_METRES);
    this.stir = Math.max(this.stir, Math.min(metres || Infinity, MOST_STIR_AT_ONCE) * weight);
  }

  private touch(body: Body, batch: Batch): void {
    for (const holding of batch.holdings) holding.piece = undefined;
    if (body.movingRadiusMetres === undefined) this.isEdited = true;
    else this.noteStir(body, Infinity);
  }

  private batchOf(entries: Entry[]): Batch {
    const joined = joinPacked(entries.map((entry) => entry.packed));
    const replaced = entries.flatMap((entry) => entry.replaces ?? []);
    const batch = { ...joined, bodies: entries.length, holdings: [], replaced };
    let [transformsAt, partsAt] = [0, 0];
    for (const entry of entries) {
      const { packed } = entry;
      const [transformsEnd, partsEnd] = [transformsAt + packed.transforms.length, partsAt + packed.parts.length];
      packed.transforms = joined.transforms.subarray(transformsAt, transformsEnd);
      packed.parts = joined.parts.subarray(partsAt, partsEnd);
      [transformsAt, partsAt] = [transformsEnd, partsEnd];
      entry.batch = batch;
    }
    return batch;
  }

  private buildWaiting(): void {
    const batch = this.batchOf([...this.waiting]);
    this.waiting.clear();
    if (!this.mergeWith([batch])) this.hold([batch], "merged", IDENTITY);
  }

  /** Merges the newest pieces. A fresh batch joins them only where that does not hold it up. */
  private mergeWith(fresh: Batch[]): boolean {
    let batches = fresh;
    let count = fresh.length;
    for (const holding of [...this.live].reverse()) {
      if (holding.kind !== "merged" || holding.batches.some((batch) => batch.holdings.length > 1)) continue;
      const [own, others] = [trianglesOf(holding.batches), trianglesOf(batches)];
      const isAlike = own <= 2 * others && own + others <= LARGEST_MERGED_TRIANGLES;
      const isTooMany = shapesOf(holding.batches) + shapesOf(batches) > MOST_MERGED_SHAPES;
      if (count > 0 && ((own + others > MERGED_TRIANGLES && !isAlike) || isTooMany)) continue;
      batches = [...holding.batches, ...batches];
      count++;
    }
    if (count < 2 || (fresh.length > 0 && !this.meshes.buildsAtOnce(trianglesOf(batches)))) return false;
    this.hold(
      batches.filter(({ bodies }) => bodies > 0),
      "merged",
      IDENTITY,
    );
    return true;
  }

  private hold(batches: Batch[], kind: Holding["kind"], pose: Transform, shared?: SharedMesh): void {
    const mesh = shared?.mesh ?? this.meshes.build(joinPacked(batches));
    const holding = { id: this.nextPieceId++, batches, mesh, pose, kind };
    for (const batch of batches) batch.holdings.push(holding);
    if (mesh()) this.admit(holding);
    else this.building.add(holding);
  }

  private admit(holding: Holding): void {
    const isLate = this.building.delete(holding);
    this.live.add(holding);
    if (holding.kind !== "mover") this.isEdited = true;
    else if (isLate) this.stir = MOST_STIR_AT_ONCE;
    for (const batch of holding.batches) {
      if (batch.holdings[0] !== holding) this.drop(batch.holdings[0]);
    }
    for (const batch of holding.batches) for (const body of batch.replaced.splice(0)) this.remove(body);
  }

  private drop(holding: Holding): void {
    this.live.delete(holding);
    this.building.delete(holding);
    for (const batch of holding.batches) batch.holdings = batch.holdings.filter((other) => other !== holding);
  }
}
