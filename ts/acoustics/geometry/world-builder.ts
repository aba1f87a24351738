// Builds worlds from bodies. Static bodies that are added together form a batch, and batches are merged into a few
// pieces. An edit touches one small piece. A piece that takes long to build joins the world when it is ready.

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
import { type Body, joinPacked, type PackedSolids, packBody, packParts, type Solid, solidsInWorld } from "./body.ts";
import { Hollows } from "./hollows.ts";
import { type BackgroundBuilder, isInstanced, Meshes, type SharedMesh } from "./meshes.ts";
import { areNear, type Spread, spreadOf } from "./spread.ts";
import { VoxelPieces } from "./voxel-pieces.ts";
import { type GeometrySnapshot, makeWorld } from "./world.ts";

/**
 * A new static piece takes in earlier ones up to this size, so that streaming does not leave hundreds. This limit and
 * the next two are chosen by hand: larger pieces trace faster, and take longer to rebuild.
 */
const MERGED_TRIANGLES = 4000;
/** Beyond that, it takes in pieces of at most twice its own size, up to this. */
const LARGEST_MERGED_TRIANGLES = 200_000;
/** Joining more shapes would hold up a frame. */
const MAX_MERGED_SHAPES = 800;
/**
 * The motion of a body with a smaller radius counts for less, in proportion. Chosen by hand, as about a door: with
 * less, small props keep the reverb from settling.
 */
const LARGE_MOVER_METRES = 1;
/**
 * The most motion that one snapshot adds. Chosen by hand: it leaves cached rays a seventh of their weight, so more
 * follows sooner and is noisier.
 */
const MAX_MOTION_METRES = 0.6;
/** A smaller change of a moving body's scale is rounding, and rebuilds nothing. Chosen by hand. */
const RESCALED = 1e-3;

interface BodyBatch extends PackedSolids, Spread {
  bodies: number;
  /** The piece that holds it in the world, and one that is being built to replace that. */
  pieceEntries: PieceEntry[];
  /** Bodies that stay until this batch is in the world. */
  replaced: Body[];
}

interface BodyEntry {
  /** Views into its batch, once it has one. */
  packed: PackedSolids;
  batch?: BodyBatch;
  shared?: SharedMesh;
  replaces?: Body;
}

interface PieceEntry {
  id: number;
  batches: BodyBatch[];
  mesh: Pending<Mesh>;
  /** Undefined after its parts have changed. */
  piece?: Piece;
  pose: Transform;
  kind: "merged" | "instance" | "mover";
}

const trianglesOf = (batches: BodyBatch[]) => batches.reduce((sum, batch) => sum + batch.triangles, 0);
const shapesOf = (batches: BodyBatch[]) => batches.reduce((sum, batch) => sum + batch.shapes.length, 0);

export class WorldBuilder {
  /** Instances count once. */
  maxTriangles = Infinity;
  readonly voxelPieces: VoxelPieces;
  readonly hollows: Hollows;
  private builtTriangles = 0;
  private placedTriangles = 0;
  private readonly meshes: Meshes;
  private readonly entries = new Map<Body, BodyEntry>();
  private readonly waiting = new Set<BodyEntry>();
  private readonly live = new Set<PieceEntry>();
  private readonly building = new Set<PieceEntry>();
  private nextPieceId = 1;
  private current: GeometrySnapshot;
  private isEdited = false;
  private motionMetres = 0;

  constructor(
    private readonly kernels: Kernels,
    buildInBackground?: BackgroundBuilder,
  ) {
    this.meshes = new Meshes(kernels, buildInBackground);
    this.hollows = new Hollows(kernels, this.meshes);
    this.voxelPieces = new VoxelPieces(kernels, () => this.nextPieceId++);
    this.current = { world: makeWorld(kernels, []), revision: 0, motionMetres: 0 };
  }

  /** True while some body has yet to join the world. */
  get isBehind(): boolean {
    return this.waiting.size > 0 || [...this.building].some(({ batches }) => batches[0].pieceEntries.length === 1);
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
    const entry: BodyEntry = { packed, shared: isInstance ? this.meshes.share(packed) : undefined, replaces };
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
    if (pose) this.buildPiece([this.batchOf([entry])], isMoving ? "mover" : "instance", pose, entry.shared);
    else this.waiting.add(entry);
    if (isMoving) this.noteMotion(body, Infinity);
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
    // A later merge leaves out shapes whose transform is NaN.
    packed.transforms.fill(Number.NaN);
    batch.triangles -= packed.triangles;
    batch.bodies--;
    this.touch(body, batch);
    for (const pieceEntry of [...batch.pieceEntries])
      if (pieceEntry.batches.every(({ bodies }) => bodies === 0)) this.drop(pieceEntry);
  }

  /** For solids that differ from the body's own in their materials alone. Nothing is rebuilt. */
  setMaterials(body: Body, solids: Solid[]): void {
    body.solids = solids;
    const entry = this.entries.get(body);
    entry?.packed.parts.set(packParts(this.kernels, body));
    if (entry?.batch) this.touch(body, entry.batch);
  }

  move(body: Body, transform: Transform): void {
    const metres = displacement(body.transform, transform, body.movingRadiusMetres ?? 1);
    if (metres < STILL_METRES) return;
    const pieceEntry = this.entries.get(body)?.batch?.pieceEntries[0];
    const pose = rigidPart(transform);
    const stretch = (rigid: Transform, whole: Transform) => compose(invertRigid(rigid), whole);
    if (
      pieceEntry?.kind === "mover" &&
      displacement(stretch(pieceEntry.pose, body.transform), stretch(pose, transform), 1) < RESCALED
    ) {
      body.transform = transform;
      pieceEntry.pose = pose;
      this.noteMotion(body, metres);
    } else {
      this.remove(body);
      body.transform = transform;
      this.add(body);
    }
  }

  /** Builds what has changed. While nothing has, it returns the same object. */
  snapshot(): GeometrySnapshot {
    if (this.waiting.size > 0) this.buildWaiting();
    for (const pieceEntry of this.building) if (pieceEntry.mesh()) this.admit(pieceEntry);
    if (this.building.size === 0 && this.isEdited) this.mergeWith([]);
    const changes = this.voxelPieces.takeChanges();
    this.isEdited ||= changes.isEdited;
    this.motionMetres = Math.max(this.motionMetres, Math.min(changes.motionMetres, MAX_MOTION_METRES));
    if (!this.isEdited && this.motionMetres === 0) return this.current;
    const posed = [...this.live].map((pieceEntry) => {
      pieceEntry.piece ??= this.kernels.makePiece(
        pieceEntry.mesh() as Mesh,
        joinArrays(pieceEntry.batches.map((batch) => batch.parts)),
        pieceEntry.id,
      );
      return { piece: pieceEntry.piece, pose: pieceEntry.pose, isMoving: pieceEntry.kind === "mover" };
    });
    const { world, revision, motionMetres } = this.current;
    this.current = {
      world: makeWorld(this.kernels, [...posed, ...this.voxelPieces.all], [world]),
      revision: revision + Number(this.isEdited),
      motionMetres: motionMetres + this.motionMetres,
      voxelEdits: this.voxelPieces.edits,
    };
    this.isEdited = false;
    this.motionMetres = 0;
    return this.current;
  }

  has(body: Body): boolean {
    return this.entries.has(body);
  }

  /** All bodies that have been added, but for those that are being replaced. */
  bodies(): Body[] {
    const replaced = new Set<Body>();
    for (const { replaces } of this.entries.values()) if (replaces) replaced.add(replaces);
    return [...this.entries.keys()].filter((body) => !replaced.has(body));
  }

  /** The same with the voxels, each placed in the world. */
  solids(): Solid[] {
    return [...this.bodies().flatMap(solidsInWorld), ...this.voxelPieces.solids()];
  }

  counts(): { pieces: number; triangles: number } {
    return { pieces: this.live.size + this.voxelPieces.size, triangles: this.placedTriangles };
  }

  private noteMotion(body: Body, metres: number): void {
    const weight = Math.min(1, Math.max(body.movingRadiusMetres ?? 0, STILL_METRES) / LARGE_MOVER_METRES);
    this.motionMetres = Math.max(this.motionMetres, Math.min(metres || Infinity, MAX_MOTION_METRES) * weight);
  }

  private touch(body: Body, batch: BodyBatch): void {
    for (const pieceEntry of batch.pieceEntries) pieceEntry.piece = undefined;
    if (body.movingRadiusMetres === undefined) this.isEdited = true;
    else this.noteMotion(body, Infinity);
  }

  private batchOf(entries: BodyEntry[]): BodyBatch {
    const joined = joinPacked(entries.map((entry) => entry.packed));
    const replaced = entries.flatMap((entry) => entry.replaces ?? []);
    const batch = { ...joined, ...spreadOf(joined.transforms), bodies: entries.length, pieceEntries: [], replaced };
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
    if (!this.mergeWith([batch])) this.buildPiece([batch], "merged", IDENTITY);
  }

  /** Merges the newest pieces. A fresh batch joins them only where that does not hold it up. */
  private mergeWith(fresh: BodyBatch[]): boolean {
    let batches = fresh;
    let count = fresh.length;
    for (const pieceEntry of [...this.live].reverse()) {
      if (pieceEntry.kind !== "merged" || pieceEntry.batches.some((batch) => batch.pieceEntries.length > 1)) continue;
      const [own, others] = [trianglesOf(pieceEntry.batches), trianglesOf(batches)];
      const isAlike = own <= 2 * others && own + others <= LARGEST_MERGED_TRIANGLES;
      const isTooMany = shapesOf(pieceEntry.batches) + shapesOf(batches) > MAX_MERGED_SHAPES;
      if (count > 0 && ((own + others > MERGED_TRIANGLES && !isAlike) || isTooMany)) continue;
      if (count > 0 && !areNear(pieceEntry.batches, batches)) continue;
      batches = [...pieceEntry.batches, ...batches];
      count++;
    }
    if (count < 2 || (fresh.length > 0 && !this.meshes.buildsAtOnce(trianglesOf(batches)))) return false;
    this.buildPiece(
      batches.filter(({ bodies }) => bodies > 0),
      "merged",
      IDENTITY,
    );
    return true;
  }

  private buildPiece(batches: BodyBatch[], kind: PieceEntry["kind"], pose: Transform, shared?: SharedMesh): void {
    const mesh = shared?.mesh ?? this.meshes.build(joinPacked(batches));
    const pieceEntry = { id: this.nextPieceId++, batches, mesh, pose, kind };
    for (const batch of batches) batch.pieceEntries.push(pieceEntry);
    if (mesh()) this.admit(pieceEntry);
    else this.building.add(pieceEntry);
  }

  private admit(pieceEntry: PieceEntry): void {
    const isLate = this.building.delete(pieceEntry);
    this.live.add(pieceEntry);
    if (pieceEntry.kind !== "mover") this.isEdited = true;
    else if (isLate) this.motionMetres = MAX_MOTION_METRES;
    for (const batch of pieceEntry.batches) {
      if (batch.pieceEntries[0] !== pieceEntry) this.drop(batch.pieceEntries[0]);
    }
    for (const batch of pieceEntry.batches) for (const body of batch.replaced.splice(0)) this.remove(body);
  }

  private drop(pieceEntry: PieceEntry): void {
    this.live.delete(pieceEntry);
    this.building.delete(pieceEntry);
    for (const batch of pieceEntry.batches)
      batch.pieceEntries = batch.pieceEntries.filter((other) => other !== pieceEntry);
  }
}
