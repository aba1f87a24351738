// The voxel grids of a world. Each is one piece, which an edit replaces at once.

import type { Kernels, Mesh } from "../kernels.ts";
import {
  compose,
  cross,
  displacement,
  dot,
  IDENTITY,
  invertRigid,
  length,
  rigidPart,
  STILL_METRES,
  scaling,
  type Transform,
  ZERO,
} from "../math/vector.ts";
import type { Solid } from "./body.ts";
import type { VoxelGrid } from "./voxel-grid.ts";
import type { PosedPiece } from "./world.ts";

/** What has happened since the last world was made. */
interface VoxelChanges {
  isEdited: boolean;
  motionMetres: number;
}

interface Placed extends PosedPiece {
  id: number;
  stretch: Transform;
}

/**
 * A smaller edit counts as geometry motion, like a door's. A larger one discards all cached rays. Chosen by hand: less
 * retraces more often, and more leaves the reverb stale for longer.
 */
const LARGE_EDIT_CUBIC_METRES = 0.5;
/** A smaller change in a cell's size is rounding, and rebuilds nothing. Chosen by hand. */
const RESCALED_SHARE = 1e-4;
/** Above the groups of all bodies. */
const FIRST_GROUP = 2 ** 30 + 1;

const UNIT_CUBE = Float32Array.from({ length: 24 }, (_, i) => (Math.floor(i / 3) >> (i % 3)) & 1);

export class VoxelPieces {
  /** Counts every change. */
  revision = 0;
  /** Counts the changes that are not moves. */
  edits = 0;
  private readonly placed = new Map<VoxelGrid, Placed>();
  private changes: VoxelChanges = { isEdited: false, motionMetres: 0 };

  constructor(
    private readonly kernels: Kernels,
    private readonly newPieceId: () => number,
  ) {}

  get size(): number {
    return this.placed.size;
  }

  get all(): PosedPiece[] {
    return [...this.placed.values()];
  }

  /** Their cells, as boxes in the world. */
  solids(): Solid[] {
    const shape = this.kernels.makeHullShape(UNIT_CUBE);
    return [...this.placed].flatMap(([voxels, { pose, stretch }]) => {
      const placed = compose(pose, stretch);
      return voxels
        .boxes()
        .map(({ from, size, material }) => ({ shape, material, transform: compose(placed, scaling(size, from)) }));
    });
  }

  /** Their exposed faces in the world, a layer at a time. A grid may be edited between two layers. */
  *exposedFaces(): Generator<ReturnType<VoxelGrid["exposedFacesAt"]>> {
    for (const [voxels, { pose, stretch }] of this.placed)
      for (let z = 0; z < voxels.size.z; z++) yield voxels.exposedFacesAt(z, compose(pose, stretch));
  }

  /** Call it after an edit or a move. `transform` leads from cells to metres. Returns the mesh of a new grid. */
  place(voxels: VoxelGrid, transform: Transform): Mesh | undefined {
    if (voxels.isEmpty) return void this.remove(voxels);
    const before = this.placed.get(voxels);
    const pose = rigidPart(transform);
    const stretch = { ...compose(invertRigid(pose), transform), origin: ZERO };
    const { x, y, z } = stretch.basis;
    const isRescaled = !(displacement(before?.stretch ?? IDENTITY, stretch, 1) <= RESCALED_SHARE * length(x));
    const changedCells = voxels.takeChange();
    const cubicMetres = !before || isRescaled ? Infinity : changedCells * Math.abs(dot(x, cross(y, z)));
    const movedMetres = before ? displacement(before.pose, pose, length(voxels.size) * length(x)) : 0;
    if (before && movedMetres >= STILL_METRES) {
      before.pose = pose;
      this.note(0, movedMetres);
    }
    if (cubicMetres === 0) return undefined;
    const id = before?.id ?? this.newPieceId();
    const { mesh, parts } = voxels.snapshot(stretch, FIRST_GROUP + 2 * id);
    this.placed.set(voxels, { id, piece: this.kernels.makePiece(mesh, parts, id), pose, stretch });
    this.edits++;
    this.note(cubicMetres, Math.cbrt(cubicMetres));
    return cubicMetres === Infinity ? mesh : undefined;
  }

  remove(voxels: VoxelGrid): void {
    if (this.placed.delete(voxels)) this.note(Infinity, 0);
  }

  takeChanges(): VoxelChanges {
    const { changes } = this;
    this.changes = { isEdited: false, motionMetres: 0 };
    return changes;
  }

  private note(cubicMetres: number, motionMetres: number): void {
    this.revision++;
    if (cubicMetres >= LARGE_EDIT_CUBIC_METRES) this.changes.isEdited = true;
    else this.changes.motionMetres = Math.max(this.changes.motionMetres, motionMetres);
  }
}
