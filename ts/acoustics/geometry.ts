// Bodies in, a world out. Static bodies are built together into a few pieces; an edit touches one small piece.
import { Part, Pose, Transform as TransformLayout } from "../shared/layouts.ts";
import type { Material } from "../shared/materials.ts";
import type { Kernels, Mesh, Piece, Shape, World } from "./kernels.ts";
import { compose, displacement, IDENTITY, invertRigid, rigidPart, type Transform, writeTransform } from "./vector.ts";

export interface Solid {
  shape: Shape;
  /** Into the body's space. */
  transform: Transform;
  material: Material;
}

export interface Body {
  solids: Solid[];
  /** Into the world, in metres. */
  transform: Transform;
  /** Above 0. The bodies of one group are left out together for a source that they carry. */
  group: number;
  /** For a body that is expected to move, how far it reaches from its origin. */
  movingRadiusMetres?: number;
}

/** The geometry at one moment. */
export interface Stage {
  world: World;
  /** Counts edits to the static level. */
  edition: number;
  /** Sums how far moving bodies have gone, in metres that matter to a room. */
  stir: number;
}

/** A new static piece takes in earlier ones up to this size, so that streaming does not leave hundreds. */
const MERGED_TRIANGLES = 4000;
/** Smaller movers change a room's sound less, in proportion. */
const LARGE_MOVER_METRES = 1;
const MOST_STIR_AT_ONCE = 0.6;
const STILL_METRES = 1e-3;
const RESCALED = 1e-3;
const OPAQUE_DB = 300;

interface Holding {
  id: number;
  mesh: Mesh;
  parts: Float64Array;
  /** Undefined after `parts` has changed. */
  piece?: Piece;
  triangles: number;
  /** The first part of each body that is still in it. */
  firstParts: Map<Body, number>;
  pose: Transform;
  isMoving: boolean;
}

function writePart(parts: Float64Array, at: number, material: Material, group: number): void {
  parts[at + Part.enabled] = 1;
  parts[at + Part.body] = group;
  parts[at + Part.sheetMetres] = material.thicknessMetres;
  for (let band = 0; band < 3; band++) {
    const mass = Math.sqrt(10 ** (Math.min(material.transmissionLossDb[band], OPAQUE_DB) / 10) - 1);
    parts[at + Part.reflectance + band] = 1 - material.absorption[band];
    parts[at + Part.scattering + band] = material.scattering[band];
    parts[at + Part.massPerMetre + band] = mass / material.thicknessMetres;
  }
}

export class Geometry {
  private holdings: Holding[] = [];
  private readonly holdingOf = new Map<Body, Holding>();
  private readonly waiting = new Set<Body>();
  private nextPieceId = 1;
  private current: Stage;
  private isEdited = false;
  private stir = 0;

  constructor(private readonly kernels: Kernels) {
    this.current = { world: kernels.makeWorld([], new Float64Array(0), []), edition: 0, stir: 0 };
  }

  add(body: Body): void {
    if (body.movingRadiusMetres === undefined) {
      this.waiting.add(body);
    } else {
      this.build([body], rigidPart(body.transform), true);
      this.noteStir(body, Infinity);
    }
  }

  remove(body: Body): void {
    const holding = this.holdingOf.get(body);
    if (this.waiting.delete(body) || !holding) return;
    const first = holding.firstParts.get(body) ?? 0;
    holding.parts.fill(0, first * Part.stride, (first + body.solids.length) * Part.stride);
    holding.piece = undefined;
    holding.firstParts.delete(body);
    this.holdingOf.delete(body);
    if (holding.firstParts.size === 0) this.holdings.splice(this.holdings.indexOf(holding), 1);
    if (holding.isMoving) this.noteStir(body, Infinity);
    else this.isEdited = true;
  }

  move(body: Body, transform: Transform): void {
    const metres = displacement(body.transform, transform, body.movingRadiusMetres ?? 1);
    if (metres < STILL_METRES) return;
    const holding = this.holdingOf.get(body);
    const pose = rigidPart(transform);
    const stretch = (rigid: Transform, whole: Transform) => compose(invertRigid(rigid), whole);
    if (
      holding?.isMoving &&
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
    if (!this.isEdited && this.stir === 0) return this.current;
    const poses = new Float64Array(this.holdings.length * Pose.stride);
    const pieces = this.holdings.map((holding, index) => {
      writeTransform(poses, index * Pose.stride, holding.pose);
      poses[index * Pose.stride + Pose.moving] = Number(holding.isMoving);
      holding.piece ??= this.kernels.makePiece(holding.mesh, holding.parts, holding.id);
      return holding.piece;
    });
    const { world, edition, stir } = this.current;
    this.current = {
      world: this.kernels.makeWorld(pieces, poses, [world]),
      edition: edition + Number(this.isEdited),
      stir: stir + this.stir,
    };
    this.isEdited = false;
    this.stir = 0;
    return this.current;
  }

  counts(): { pieces: number; triangles: number } {
    return { pieces: this.holdings.length, triangles: this.trianglesOf([...this.holdingOf.keys()]) };
  }

  private noteStir(body: Body, metres: number): void {
    const weight = Math.min(1, Math.max(body.movingRadiusMetres ?? 0, STILL_METRES) / LARGE_MOVER_METRES);
    this.stir = Math.max(this.stir, Math.min(metres || Infinity, MOST_STIR_AT_ONCE) * weight);
  }

  private trianglesOf(bodies: Body[]): number {
    let triangles = 0;
    for (const body of bodies) for (const solid of body.solids) triangles += this.kernels.triangleCount(solid.shape);
    return triangles;
  }

  private buildWaiting(): void {
    let bodies = [...this.waiting];
    let triangles = this.trianglesOf(bodies);
    this.waiting.clear();
    for (const holding of this.holdings.toReversed()) {
      if (holding.isMoving || triangles + holding.triangles > MERGED_TRIANGLES) continue;
      bodies = [...holding.firstParts.keys(), ...bodies];
      triangles += holding.triangles;
      this.holdings.splice(this.holdings.indexOf(holding), 1);
    }
    this.build(bodies, IDENTITY, false);
    this.isEdited = true;
  }

  private build(bodies: Body[], pose: Transform, isMoving: boolean): void {
    const shapes: Shape[] = [];
    const firstParts = new Map<Body, number>();
    const count = bodies.reduce((sum, body) => sum + body.solids.length, 0);
    const transforms = new Float64Array(count * TransformLayout.stride);
    const parts = new Float64Array(count * Part.stride);
    for (const body of bodies) {
      const placed = isMoving ? compose(invertRigid(pose), body.transform) : body.transform;
      firstParts.set(body, shapes.length);
      for (const solid of body.solids) {
        writeTransform(transforms, shapes.length * TransformLayout.stride, compose(placed, solid.transform));
        writePart(parts, shapes.length * Part.stride, solid.material, body.group);
        shapes.push(solid.shape);
      }
    }
    const mesh = this.kernels.buildMesh(shapes, transforms);
    const holding = {
      id: this.nextPieceId++,
      mesh,
      parts,
      triangles: this.trianglesOf(bodies),
      firstParts,
      pose,
      isMoving,
    };
    this.holdings.push(holding);
    for (const body of bodies) this.holdingOf.set(body, holding);
  }
}
