// Builds worlds from bodies. Static bodies that are added together form a batch, and batches that lie together are
// merged into pieces. An edit touches one small piece. A piece that takes long to build joins the world when it is ready.

import type { Kernels, Mesh, Pending, Piece, World } from "../kernels.ts";
import { joinArrays } from "../math/arrays.ts";
import {
  compose,
  displacement,
  IDENTITY,
  invertRigid,
  isRigid,
  rigidPart,
  STILL_METRES,
  type Transform,
} from "../math/vector.ts";
import { type Body, joinPacked, type Solid, solidsInWorld } from "./body.ts";
import { type BatchRange, BodyBatch } from "./body-batch.ts";
import { type Bounds, gapBetween, unionOf } from "./extent.ts";
import { Hollows } from "./hollows.ts";
import { type BackgroundBuilder, isInstanced, Meshes, type SharedMesh } from "./meshes.ts";
import { VoxelPieces } from "./voxel-pieces.ts";
import { editWorld, type GeometrySnapshot, makeWorld, type PosedPiece } from "./world.ts";

/**
 * A new static piece takes in earlier ones up to this size, so that streaming does not leave hundreds. This limit and
 * the next three are chosen by hand: larger pieces trace faster, and take longer to rebuild.
 */
const MERGED_TRIANGLES = 4000;
/** Beyond that, it takes in pieces of at most twice its own size, up to this. */
const LARGEST_MERGED_TRIANGLES = 200_000;
/** Pieces that are further apart stay apart, so that an edit leaves the rays and reflections round the other as they are. */
const MERGED_GAP_METRES = 200;
/** Joining more shapes would hold up a frame. */
const MAX_MERGED_SHAPES = 800;
/**
 * So many go into the world without waiting for a snapshot, which more would hold up. Each time all the others are
 * copied, so in a large world it waits for this share of them. Chosen by hand.
 */
const MAX_CHANGED = { pieces: 128, share: 1 / 16 };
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

class PlacedBatch extends BodyBatch {
  /** Undefined for those that have been removed. */
  readonly bodies: (Body | undefined)[] = [];
  /** The piece that holds it in the world, and one that is being built to replace that. */
  pieceEntries: PieceEntry[] = [];
  /** Bodies that stay until this batch is in the world. */
  replaced?: Body[];
  firstSerial = 0;
  endSerial = 0;
}

interface BodyEntry {
  batch: PlacedBatch;
  /** Among the batch's bodies. */
  index: number;
  range: BatchRange;
  serial: number;
  shared?: SharedMesh;
  replaces?: Body;
}

interface PieceEntry {
  id: number;
  batches: PlacedBatch[];
  mesh: Pending<Mesh>;
  /** Undefined after its parts have changed. */
  piece?: Piece;
  pose: Transform;
  kind: "merged" | "instance" | "mover";
  /** Round the centres of a merged one's shapes. */
  bounds?: Bounds;
  isLive: boolean;
}

const trianglesOf = (batches: BodyBatch[]) => batches.reduce((sum, batch) => sum + batch.triangles, 0);
const shapesOf = (batches: BodyBatch[]) => batches.reduce((sum, batch) => sum + batch.shapes.length, 0);

function entryOf(body: Body): BodyEntry | undefined {
  const entry = body.builderEntry as BodyEntry | undefined;
  return entry?.batch.bodies[entry.index] === body ? entry : undefined;
}

export class WorldBuilder {
  /** In both, instances count once. */
  maxTriangles = Infinity;
  builtTriangles = 0;
  /** Each body that is added gets the next. */
  nextSerial = 1;
  readonly voxelPieces: VoxelPieces;
  readonly hollows: Hollows;
  private placedTriangles = 0;
  private readonly meshes: Meshes;
  /** Takes the static bodies that come, until it is built. */
  private open?: PlacedBatch;
  private readonly live = new Set<PieceEntry>();
  private readonly building = new Set<PieceEntry>();
  /** The live ones that have room for more. */
  private readonly mergeable = new Set<PieceEntry>();
  /** How the live pieces differ from those of `world`. */
  private readonly changed = new Set<PieceEntry>();
  private droppedIds: number[] = [];
  private mayMerge = false;
  private isEdited = false;
  private motionMetres = 0;
  private nextPieceId = 1;
  private world: World;
  private current: GeometrySnapshot;

  constructor(
    private readonly kernels: Kernels,
    private readonly buildInBackground?: BackgroundBuilder,
  ) {
    this.meshes = new Meshes(kernels, buildInBackground);
    this.hollows = new Hollows(kernels, this.meshes);
    this.voxelPieces = new VoxelPieces(kernels, () => this.nextPieceId++);
    this.world = makeWorld(kernels, []);
    this.current = { world: this.world, revision: 0, motionMetres: 0 };
  }

  /** True while some body has yet to join the world. */
  get isBehind(): boolean {
    for (const { batches } of this.building) if (batches[0].pieceEntries.length === 1) return true;
    return this.open !== undefined;
  }

  /** True while a batch waits for more bodies. */
  get isFilling(): boolean {
    return this.open !== undefined;
  }

  /** `replaces` is removed at the moment that the body joins the world. False where there is no room for it. */
  add(body: Body, replaces?: Body): boolean {
    const { solids, transform } = body;
    let triangles = 0;
    for (let index = 0; index < solids.length; index++) triangles += this.kernels.triangleCount(solids[index].shape);
    const isMoving = body.movingRadiusMetres !== undefined;
    const isInstance = isInstanced(solids.length, triangles);
    const whole = isMoving ? transform : isInstance && compose(transform, solids[0].transform);
    const isPosedAsIs = !isMoving && whole === transform && isRigid(transform);
    const pose = whole && (isPosedAsIs ? whole : rigidPart(whole));
    const placed = isPosedAsIs ? IDENTITY : pose ? compose(invertRigid(pose), transform) : transform;
    const shared = isInstance ? this.meshes.share(solids[0].shape, compose(placed, solids[0].transform)) : undefined;
    const added = shared?.users ? 0 : triangles;
    const freed = (replaces && entryOf(replaces)?.range.triangles) ?? 0;
    if (this.builtTriangles + added - freed > this.maxTriangles) {
      if (replaces) this.remove(replaces);
      return false;
    }
    this.builtTriangles += added;
    this.placedTriangles += triangles;
    if (shared) shared.users++;
    const batch = (!pose && this.open) || new PlacedBatch(this.kernels);
    const range = batch.add(body, placed, triangles);
    const index = batch.bodies.push(body) - 1;
    body.builderEntry = { batch, index, range, serial: this.nextSerial++, shared, replaces } satisfies BodyEntry;
    if (index === 0) batch.firstSerial = this.nextSerial - 1;
    batch.endSerial = this.nextSerial;
    if (replaces && !batch.replaced?.push(replaces)) batch.replaced = [replaces];
    if (pose) {
      batch.close();
      this.buildPiece([batch], isMoving ? "mover" : "instance", pose, shared);
    } else {
      this.open = batch;
      const isFull = batch.shapes.length >= MAX_MERGED_SHAPES || batch.triangles >= LARGEST_MERGED_TRIANGLES;
      if (isFull && this.buildInBackground) this.buildOpen();
    }
    if (isMoving) this.noteMotion(body, Infinity);
    return true;
  }

  remove(body: Body): void {
    const entry = entryOf(body);
    if (!entry) return;
    const { range, batch, shared, replaces } = entry;
    this.touch(body, entry);
    body.builderEntry = undefined;
    batch.bodies[entry.index] = undefined;
    batch.remove(body, range);
    this.placedTriangles -= range.triangles;
    if (shared) this.meshes.release(shared);
    if (!shared?.users) this.builtTriangles -= range.triangles;
    if (replaces) this.remove(replaces);
    if (batch.bodyCount > 0) return;
    if (batch === this.open) this.open = undefined;
    for (const pieceEntry of batch.pieceEntries)
      if (pieceEntry.batches.every(({ bodyCount }) => bodyCount === 0)) this.drop(pieceEntry);
  }

  /** For solids that differ from the body's own in their materials alone. Nothing is rebuilt. */
  setMaterials(body: Body, solids: Solid[]): void {
    const entry = entryOf(body);
    body.solids = solids;
    if (!entry) return;
    entry.batch.rewriteParts(body, entry.range);
    this.touch(body, entry);
  }

  move(body: Body, transform: Transform): void {
    const metres = displacement(body.transform, transform, body.movingRadiusMetres ?? 1);
    if (metres < STILL_METRES) return;
    const pieceEntry = entryOf(body)?.batch.pieceEntries[0];
    const pose = rigidPart(transform);
    const stretch = (rigid: Transform, whole: Transform) => compose(invertRigid(rigid), whole);
    if (
      pieceEntry?.kind === "mover" &&
      ((isRigid(transform) && isRigid(body.transform)) ||
        displacement(stretch(pieceEntry.pose, body.transform), stretch(pose, transform), 1) < RESCALED)
    ) {
      body.transform = transform;
      this.noteMotion(body, metres);
      pieceEntry.pose = pose;
      if (pieceEntry.isLive) this.changed.add(pieceEntry);
    } else {
      this.remove(body);
      body.transform = transform;
      this.add(body);
    }
  }

  /** Takes in the pieces that have been built. Unless `awaitsMore`, it begins to build all that has been added. */
  build(awaitsMore = false): void {
    this.meshes.forgetUnused();
    if (!awaitsMore) this.buildOpen();
    for (const pieceEntry of this.building) if (pieceEntry.mesh()) this.admit(pieceEntry);
    if (this.mayMerge && this.building.size === 0 && !awaitsMore) this.mayMerge = this.mergeLive();
    const mostChanged = Math.max(MAX_CHANGED.pieces, MAX_CHANGED.share * this.live.size);
    if (this.buildInBackground && this.changed.size >= mostChanged) this.updateWorld();
  }

  /** Builds what has changed. While nothing has, it returns the same object. */
  snapshot(): GeometrySnapshot {
    this.build();
    const ofVoxels = this.voxelPieces.takeChanges();
    const isEdited = this.isEdited || ofVoxels.isEdited;
    const motionMetres = Math.max(this.motionMetres, Math.min(ofVoxels.motionMetres, MAX_MOTION_METRES));
    if (isEdited || motionMetres + this.changed.size + this.droppedIds.length > 0) this.updateWorld();
    if (this.world === this.current.world) return this.current;
    this.current = {
      world: this.world,
      revision: this.current.revision + Number(isEdited),
      motionMetres: this.current.motionMetres + motionMetres,
      voxelEdits: this.voxelPieces.edits,
    };
    this.isEdited = false;
    this.motionMetres = 0;
    return this.current;
  }

  has(body: Body): boolean {
    return entryOf(body) !== undefined;
  }

  /** The ranges of serials, each as its first and the one past its last, that the next snapshot would lack. */
  unbuiltSerials(): [number, number][] {
    const batches = this.open ? [this.open] : [];
    for (const { batches: own } of this.building) if (own[0].pieceEntries.length === 1) batches.push(own[0]);
    return batches.map(({ firstSerial, endSerial }) => [firstSerial, endSerial]);
  }

  /** All bodies that have been added, in that order, but for those that are being replaced. */
  bodies(): Body[] {
    const batches = new Set([...this.live, ...this.building].flatMap((pieceEntry) => pieceEntry.batches));
    if (this.open) batches.add(this.open);
    const all = [...batches].flatMap(({ bodies }) => bodies.filter((body) => body !== undefined));
    const replaced = new Set(all.flatMap((body) => entryOf(body)?.replaces ?? []));
    const serialOf = (body: Body) => (body.builderEntry as BodyEntry).serial;
    return all.filter((body) => !replaced.has(body)).sort((a, b) => serialOf(a) - serialOf(b));
  }

  /** The same with the voxels, each placed in the world. */
  solids(): Solid[] {
    return [...this.bodies().flatMap(solidsInWorld), ...this.voxelPieces.solids()];
  }

  counts(): { pieces: number; triangles: number } {
    return { pieces: this.live.size + this.voxelPieces.size, triangles: this.placedTriangles };
  }

  private updateWorld(): void {
    const posed: PosedPiece[] = Array.from(this.changed, (pieceEntry) => {
      pieceEntry.piece ??= this.pieceOf(pieceEntry);
      return { piece: pieceEntry.piece, pose: pieceEntry.pose, isMoving: pieceEntry.kind === "mover" };
    });
    this.world = editWorld(this.kernels, this.world, posed.concat(this.voxelPieces.all), this.droppedIds);
    this.changed.clear();
    this.droppedIds = [];
  }

  private noteMotion(body: Body, metres: number): void {
    const weight = Math.min(1, Math.max(body.movingRadiusMetres ?? 0, STILL_METRES) / LARGE_MOVER_METRES);
    this.motionMetres = Math.max(this.motionMetres, Math.min(metres || Infinity, MAX_MOTION_METRES) * weight);
  }

  private noteEdit({ kind }: PieceEntry): void {
    this.isEdited = true;
    this.mayMerge ||= kind === "merged";
  }

  /** For a body whose parts change. */
  private touch(body: Body, { batch: { pieceEntries } }: BodyEntry): void {
    for (let index = 0; index < pieceEntries.length; index++) pieceEntries[index].piece = undefined;
    const pieceEntry = pieceEntries[0];
    if (!pieceEntry?.isLive) return;
    this.changed.add(pieceEntry);
    if (pieceEntry.kind === "mover") this.noteMotion(body, Infinity);
    else this.noteEdit(pieceEntry);
  }

  private pieceOf({ mesh, batches, id }: PieceEntry): Piece {
    const parts = batches.length === 1 ? batches[0].parts : joinArrays(batches.map((batch) => batch.parts));
    return this.kernels.makePiece(mesh() as Mesh, parts, id);
  }

  /** It joins earlier pieces only where that does not hold it up. */
  private buildOpen(): void {
    const batch = this.open;
    if (!batch) return;
    this.open = undefined;
    batch.close();
    const batches = this.meshes.buildsAtOnce(batch.triangles)
      ? this.withNeighbours([batch], batch.boundsOfCentres())
      : [batch];
    this.buildPiece(this.meshes.buildsAtOnce(trianglesOf(batches)) ? batches : [batch], "merged", IDENTITY);
  }

  /** Merges the newest piece that has room with its neighbours. Returns whether it had any. */
  private mergeLive(): boolean {
    const newest = [...this.mergeable].at(-1);
    const batches = newest?.bounds ? this.withNeighbours(newest.batches, newest.bounds) : [];
    if (batches.length <= (newest?.batches.length ?? 0)) return false;
    this.buildPiece(batches, "merged", IDENTITY);
    return true;
  }

  /** Adds the batches of the pieces that fit, the newest first. */
  private withNeighbours(first: PlacedBatch[], bounds: Bounds): PlacedBatch[] {
    let batches = first;
    for (const pieceEntry of [...this.mergeable].reverse()) {
      if (pieceEntry.batches === first || gapBetween(bounds, pieceEntry.bounds as Bounds) > MERGED_GAP_METRES) continue;
      if (pieceEntry.batches.some((batch) => batch.pieceEntries.length > 1)) continue;
      const [own, others] = [trianglesOf(pieceEntry.batches), trianglesOf(batches)];
      const isAlike = own <= 2 * others && own + others <= LARGEST_MERGED_TRIANGLES;
      const isTooMany = shapesOf(pieceEntry.batches) + shapesOf(batches) > MAX_MERGED_SHAPES;
      if ((own + others <= MERGED_TRIANGLES || isAlike) && !isTooMany) batches = [...pieceEntry.batches, ...batches];
    }
    return batches;
  }

  private buildPiece(all: PlacedBatch[], kind: PieceEntry["kind"], pose: Transform, shared?: SharedMesh): void {
    const batches = all.length === 1 ? all : all.filter(({ bodyCount }) => bodyCount > 0);
    const mesh = shared?.mesh ?? this.meshes.build(joinPacked(batches));
    const bounds = kind === "merged" ? batches.map((batch) => batch.boundsOfCentres()).reduce(unionOf) : undefined;
    const pieceEntry = { id: this.nextPieceId++, batches, mesh, piece: undefined, pose, kind, bounds, isLive: false };
    for (let index = 0; index < batches.length; index++) batches[index].pieceEntries.push(pieceEntry);
    if (mesh()) this.admit(pieceEntry);
    else this.building.add(pieceEntry);
  }

  private admit(pieceEntry: PieceEntry): void {
    const { batches, kind } = pieceEntry;
    const isLate = this.building.delete(pieceEntry);
    pieceEntry.isLive = true;
    pieceEntry.piece = this.pieceOf(pieceEntry);
    this.live.add(pieceEntry);
    this.changed.add(pieceEntry);
    if (kind === "merged" && shapesOf(batches) < MAX_MERGED_SHAPES) this.mergeable.add(pieceEntry);
    if (kind !== "mover") this.noteEdit(pieceEntry);
    else if (isLate) this.motionMetres = MAX_MOTION_METRES;
    for (let index = 0; index < batches.length; index++) {
      const [former] = batches[index].pieceEntries;
      if (former !== pieceEntry) this.drop(former);
    }
    for (let index = 0; index < batches.length; index++) {
      const { replaced } = batches[index];
      batches[index].replaced = undefined;
      if (replaced) for (const body of replaced) this.remove(body);
    }
  }

  private drop(pieceEntry: PieceEntry): void {
    if (pieceEntry.isLive) this.droppedIds.push(pieceEntry.id);
    pieceEntry.isLive = false;
    for (const set of [this.live, this.building, this.mergeable, this.changed]) set.delete(pieceEntry);
    for (const batch of pieceEntry.batches)
      batch.pieceEntries = batch.pieceEntries.filter((other) => other !== pieceEntry);
  }
}
