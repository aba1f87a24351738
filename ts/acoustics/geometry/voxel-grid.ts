// A voxel grid and its materials: what a game edits, and the mesh that the world then gets.

import { AIR_PART, MAX_CELLS_ALONG, MAX_GRID_CELLS } from "../../shared/constants.ts";
import { Part, VoxelBox } from "../../shared/layouts.ts";
import type { Material } from "../../shared/materials.ts";
import type { Kernels, Mesh, VoxelGridHandle } from "../kernels.ts";
import { reasonOf } from "../kernels.ts";
import { packTransforms } from "../math/arrays.ts";
import {
  add,
  apply,
  compose,
  invert,
  length,
  scale,
  scaling,
  type Transform,
  type Vector,
  vector,
  ZERO,
} from "../math/vector.ts";
import { partRow } from "./body.ts";

/** With `MAX_GRID_CELLS` it bounds a grid's memory. Chosen by hand. */
const MAX_ENTRIES = 4096;
/** A first guess at the size of a layer's faces. A larger layer is listed twice. */
const USUAL_LAYER_FLOATS = 2 ** 15;

export interface VoxelEntry {
  /** The cells that it stands for. */
  values: number[];
  /** Null for cells that sound does not meet. */
  material: Material | null;
}

/** x runs fastest, then y. Floats are four to a cell: red, green, blue and alpha. */
export type CellData = Uint8Array | Int32Array | Float32Array;

/** Its message names the cause. The grid is as it was. */
export class VoxelError extends Error {}

const textOf = ({ x, y, z }: Vector) => `${x} × ${y} × ${z}`;
const countOf = ({ x, y, z }: Vector) => x * y * z;
const wholeCells = ({ x, y, z }: Vector) => [x, y, z].map((value) => Math.min(Math.max(value, -(2 ** 24)), 2 ** 24));
const boxOf = (from: Vector, size: Vector) => Int32Array.from([...wholeCells(from), ...wholeCells(add(from, size))]);

function checkSize(size: Vector): void {
  const sides = [size.x, size.y, size.z];
  if (!sides.every((side) => Number.isInteger(side) && side >= 1))
    throw new VoxelError(`the size ${textOf(size)} must be at least 1 along each axis.`);
  if (Math.max(...sides) > MAX_CELLS_ALONG || countOf(size) > MAX_GRID_CELLS)
    throw new VoxelError(
      `the size ${textOf(size)} is too large: a grid has at most ${MAX_CELLS_ALONG} cells along an axis, and 512³ in all. Use several.`,
    );
}

export class VoxelGrid {
  size = ZERO;
  private grid?: VoxelGridHandle;
  private entries: VoxelEntry[] = [];
  private indices = new Map<number, number>();
  private changedCells = 0;

  constructor(
    private readonly kernels: Kernels,
    entries: VoxelEntry[],
  ) {
    this.setTable(entries);
  }

  get isEmpty(): boolean {
    return !this.grid;
  }

  get replacedChunks(): number {
    return this.grid ? this.kernels.replacedChunks(this.grid) : 0;
  }

  /** There must be at least one entry. A value that two entries list belongs to the earlier. */
  setTable(entries: VoxelEntry[]): void {
    if (entries.length > MAX_ENTRIES)
      throw new VoxelError(`the table has ${entries.length} entries, and can have ${MAX_ENTRIES}.`);
    this.entries = entries;
    this.indices = new Map(
      entries.flatMap(({ values }, index) => values.map((value) => [value | 0, index] as const)).reverse(),
    );
    if (this.grid) this.sendTable(this.grid);
    this.changedCells = Infinity;
  }

  /** The index of a value's entry, or -1 for an empty cell. */
  entryOf(value: number): number {
    return value === 0 ? AIR_PART : (this.indices.get(value | 0) ?? 0);
  }

  /** Replaces the grid, by one of these cells or of one value. */
  upload(size: Vector, cells: CellData | number): void {
    checkSize(size);
    const grid = this.kernels.makeVoxelGrid(Int32Array.of(size.x, size.y, size.z));
    this.sendTable(grid);
    this.writeTo(grid, ZERO, size, cells);
    Object.assign(this, { grid, size, changedCells: Infinity });
  }

  clear(): void {
    Object.assign(this, { grid: undefined, size: ZERO, changedCells: Infinity });
  }

  /** Returns how many cells have changed. What lies beyond the grid is left out. */
  write(from: Vector, size: Vector, cells: CellData | number): number {
    if (Math.min(size.x, size.y, size.z) < 0) throw new VoxelError(`the size ${textOf(size)} is negative.`);
    return this.countChanges(this.writeTo(this.requireGrid(), from, size, cells));
  }

  /** The cells whose centres lie in a ball. `placed` leads from cells to the ball's space. */
  fillBall(placed: Transform, centre: Vector, radius: number, value: number): number {
    const grid = this.requireGrid();
    const intoCells = invert(placed);
    const { x, y, z } = intoCells.basis;
    const reachAlong = (axis: "x" | "y" | "z") => radius * Math.hypot(x[axis], y[axis], z[axis]) + 1;
    const reach = vector(reachAlong("x"), reachAlong("y"), reachAlong("z"));
    const middle = apply(intoCells, centre);
    if (!(radius >= 0 && Number.isFinite(length(middle) + length(reach))))
      throw new VoxelError("the centre, the radius and the transform must be finite, and the radius not negative.");
    if (radius === 0) return 0;
    const box = boxOf(add(middle, scale(reach, -1)), scale(reach, 2));
    const intoBall = compose(scaling(scale(vector(1, 1, 1), 1 / radius), scale(centre, -1 / radius)), placed);
    return this.countChanges(
      this.withVoxelErrors(() => this.kernels.fillVoxelBall(grid, box, packTransforms([intoBall]), value | 0)),
    );
  }

  valueAt(cell: Vector): number {
    return this.grid ? this.kernels.voxelAt(this.grid, Int32Array.from(wholeCells(cell))) : 0;
  }

  /** Boxes that fill the cells that sound meets. */
  boxes(): { from: Vector; size: Vector; material: Material }[] {
    const grid = this.requireGrid();
    const count = this.kernels.listVoxelBoxes(grid, new Int32Array(0));
    const rows = new Int32Array(VoxelBox.stride * count);
    this.kernels.listVoxelBoxes(grid, rows);
    return Array.from({ length: count }, (_, box) => {
      const [x, y, z, endX, endY, endZ, part] = rows.subarray(VoxelBox.stride * box);
      const material = this.entries[part].material as Material;
      return { from: vector(x, y, z), size: vector(endX - x, endY - y, endZ - z), material };
    });
  }

  /** The faces of one layer that lie open to the air, as triangles that may face either way. */
  exposedFacesAt(z: number, placed: Transform): { corners: Float32Array; material: Material }[] {
    const counts = new Int32Array(this.entries.length);
    const list = (into: Float32Array) =>
      this.kernels.listOuterFaces(this.requireGrid(), z, packTransforms([placed]), into, counts);
    let corners = new Float32Array(USUAL_LAYER_FLOATS);
    const size = list(corners);
    if (size > corners.length) {
      corners = new Float32Array(size);
      list(corners);
    }
    let at = 0;
    return this.entries.flatMap(({ material }, part) => {
      at += counts[part];
      return material && counts[part] > 0 ? { corners: corners.slice(at - counts[part], at), material } : [];
    });
  }

  /** How many cells have changed since the last call: infinitely many for a new grid or table. */
  takeChange(): number {
    const { changedCells } = this;
    this.changedCells = 0;
    return changedCells;
  }

  /** The columns of `stretch` are the sides of a cell, in metres. */
  snapshot(stretch: Transform, group: number): { mesh: Mesh; parts: Float64Array } {
    const parts = new Float64Array(this.entries.length * Part.stride);
    for (const [index, { material }] of this.entries.entries())
      parts.set(partRow(material, group), index * Part.stride);
    return { mesh: this.kernels.buildVoxelMesh(this.requireGrid(), packTransforms([stretch])), parts };
  }

  private requireGrid(): VoxelGridHandle {
    if (!this.grid) throw new VoxelError("there is no grid yet. Call create or upload first.");
    return this.grid;
  }

  private countChanges(changedCells: number): number {
    this.changedCells += changedCells;
    return changedCells;
  }

  private sendTable(grid: VoxelGridHandle): void {
    const partOf = (index: number) => (this.entries[index].material ? index : AIR_PART);
    const pairs = [...this.indices].flatMap(([value, index]) => [value, partOf(index)]);
    this.kernels.setVoxelTable(grid, Int32Array.from(pairs), partOf(0));
  }

  private writeTo(grid: VoxelGridHandle, from: Vector, size: Vector, cells: CellData | number): number {
    const { kernels } = this;
    const box = boxOf(from, size);
    if (typeof cells === "number") return this.withVoxelErrors(() => kernels.fillVoxels(grid, box, cells | 0));
    const count = cells instanceof Float32Array ? cells.length / 4 : cells.length;
    if (count !== countOf(size))
      throw new VoxelError(
        `the cells have the wrong length: ${textOf(size)} is ${countOf(size)}, and there are ${count}.`,
      );
    return this.withVoxelErrors(() => {
      if (cells instanceof Float32Array) return kernels.writeVoxelColours(grid, box, cells);
      return cells instanceof Int32Array
        ? kernels.writeVoxelInts(grid, box, cells)
        : kernels.writeVoxelBytes(grid, box, cells);
    });
  }

  private withVoxelErrors(edit: () => number): number {
    try {
      return edit();
    } catch (error) {
      throw new VoxelError(`${reasonOf(error)}.`);
    }
  }
}
