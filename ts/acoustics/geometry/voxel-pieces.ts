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
import type { Voxels } from "./voxel-grid.ts";
import type { Posed } from "./world.ts";

/** What has happened since the last world was made. */
export interface Upheaval {
  isEdited: boolean;
  stir: number;
}

interface Placed extends Posed {
  id: number;
  stretch: Transform;
}

/** A smaller edit stirs the room as a door does. A larger one makes all traced rays useless. */
const LARGE_EDIT_CUBIC_METRES = 0.5;
const RESCALED_SHARE = 1e-4;
/** Clear of the groups of bodies. */
const FIRST_GROUP = 2 ** 30 + 1;

const UNIT_CUBE = Float32Array.from({ length: 24 }, (_, i) => (Math.floor(i / 3) >> (i % 3)) & 1);

export class Volumes {
  /** Counts every change. */
  edition = 0;
  private readonly placed = new Map<Voxels, Placed>();
  private upheaval: Upheaval = { isEdited: false, stir: 0 };

  constructor(
    private readonly kernels: Kernels,
    private readonly newPieceId: () => number,
  ) {}

  get size(): number {
    return this.placed.size;
  }

  get all(): Posed[] {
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

  /** Their open faces in the world, a layer at a time. A grid may be edited between two. */
  *skins(): Generator<ReturnType<Voxels["skinAt"]>> {
    for (const [voxels, { pose, stretch }] of this.placed)
      for (let z = 0; z < voxels.size.z; z++) yield voxels.skinAt(z, compose(pose, stretch));
  }

  /** Call it after an edit or a move. `transform` leads from cells to metres. Returns the mesh of a new grid. */
  place(voxels: Voxels, transform: Transform): Mesh | undefined {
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
    this.note(cubicMetres, Math.cbrt(cubicMetres));
    return cubicMetres === Infinity ? mesh : undefined;
  }

  remove(voxels: Voxels): void {
    if (this.placed.delete(voxels)) this.note(Infinity, 0);
  }

  takeUpheaval(): Upheaval {
    const { upheaval } = this;
    this.upheaval = { isEdited: false, stir: 0 };
    return upheaval;
  }

  private note(cubicMetres: number, stir: number): void {
    this.edition++;
    if (cubicMetres >= LARGE_EDIT_CUBIC_METRES) this.upheaval.isEdited = true;
    else this.upheaval.stir = Math.max(this.upheaval.stir, stir);
  }
}
