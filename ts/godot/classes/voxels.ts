// EarshotVoxels3D: a voxel grid that blocks and reflects sound.
import { type CellData, type VoxelEntry, VoxelError, VoxelGrid } from "../../acoustics/geometry/voxel-grid.ts";
import {
  apply,
  compose,
  invert,
  isFiniteVector,
  scaling,
  type Transform,
  type Vector,
  vector,
} from "../../acoustics/math/vector.ts";
import { Node3D, VariantType } from "../../bindings/generated/godot.ts";
import { refuse } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { extend } from "../../bindings/script-class.ts";
import type { Opaque } from "../../bindings/values.ts";
import { DEFAULT_PRESET, PRESETS } from "../../shared/materials.ts";
import { labelOf } from "../common/nodes.ts";
import { isSameMaterial, type MaterialReader } from "../scene/materials/material-reader.ts";
import type { VoxelGridNode } from "../scene/voxels/voxel-grids.ts";
import { cellValueOf, readTable, resolveTable, type TableEntry } from "../scene/voxels/voxel-table.ts";

const ONE_CELL = vector(1, 1, 1);
const TO_BYTES = native.method("to_byte_array");

function valueOrRefusal(given: unknown): number {
  const value = cellValueOf(given);
  if (value === undefined)
    throw new VoxelError(`a cell holds an int of 32 bits or a Color, not ${native.textOf(given)}.`);
  return value;
}

function cellsOrRefusal(given: unknown): CellData {
  if (given instanceof Uint8Array || given instanceof Int32Array) return given;
  if (ArrayBuffer.isView(given) || native.typeOf(given) !== VariantType.TYPE_PACKED_COLOR_ARRAY)
    throw new VoxelError("the cells must be a PackedByteArray, a PackedInt32Array or a PackedColorArray.");
  return new Float32Array((TO_BYTES.call(given) as Uint8Array).buffer);
}

export class EarshotVoxels3D extends extend(Node3D) implements VoxelGridNode {
  private resolved: VoxelEntry[] = [{ values: [], material: PRESETS[DEFAULT_PRESET] }];
  readonly voxels = new VoxelGrid(native, this.resolved);
  private cellSize = ONE_CELL;
  private given: { table: Opaque<"Variant"> | []; entries: TableEntry[] } = { table: [], entries: [] };
  private materials?: MaterialReader;

  get cell_size(): Vector {
    return this.cellSize;
  }
  set cell_size(size: Vector) {
    this.trying("cell_size", undefined, () => {
      if (!isFiniteVector(size) || Math.min(size.x, size.y, size.z) <= 0)
        throw new VoxelError("each side must be above 0.");
      this.cellSize = size;
    });
  }

  get table(): Opaque<"Variant"> | [] {
    return this.given.table;
  }
  set table(table: Opaque<"Variant">) {
    this.trying("table", undefined, () => {
      const entries = readTable(table);
      // Its materials follow at once if the grid is being heard, and else before it is.
      const resolved = (entries.length > 0 ? entries : [{ values: [] }]).map(({ values }) => ({
        values,
        material: PRESETS[DEFAULT_PRESET],
      }));
      this.voxels.setTable(resolved);
      this.resolved = resolved;
      this.given = { table, entries };
      if (this.materials) this.review(this.materials);
    });
  }

  create(size: Vector, value: unknown): boolean {
    return this.trying("create", false, () => {
      this.voxels.upload(size, valueOrRefusal(value));
      return true;
    });
  }

  upload(size: Vector, cells: unknown): boolean {
    return this.trying("upload", false, () => {
      this.voxels.upload(size, cellsOrRefusal(cells));
      return true;
    });
  }

  clear(): void {
    this.voxels.clear();
  }

  upload_box(from: Vector, size: Vector, cells: unknown): number {
    return this.trying("upload_box", 0, () => this.voxels.write(from, size, cellsOrRefusal(cells)));
  }

  fill_box(from: Vector, size: Vector, value: unknown): number {
    return this.trying("fill_box", 0, () => this.voxels.write(from, size, valueOrRefusal(value)));
  }

  carve_box(from: Vector, size: Vector): number {
    return this.trying("carve_box", 0, () => this.voxels.write(from, size, 0));
  }

  fill_sphere(centre: Vector, radius: number, value: unknown): number {
    return this.trying("fill_sphere", 0, () =>
      this.voxels.fillBall(this.cellsInWorld(), centre, radius, valueOrRefusal(value)),
    );
  }

  carve_sphere(centre: Vector, radius: number): number {
    return this.trying("carve_sphere", 0, () => this.voxels.fillBall(this.cellsInWorld(), centre, radius, 0));
  }

  set_cell(cell: Vector, value: unknown): void {
    this.trying("set_cell", 0, () => this.voxels.write(cell, ONE_CELL, valueOrRefusal(value)));
  }

  get_cell(cell: Vector): number {
    return this.voxels.valueAt(cell) >>> 0;
  }

  get_cell_at(position: Vector): Vector {
    const { x, y, z } = apply(invert(this.cellsInWorld()), position);
    return vector(Math.floor(x), Math.floor(y), Math.floor(z));
  }

  get_entry(value: unknown): number {
    return this.trying("get_entry", -1, () => this.voxels.entryOf(valueOrRefusal(value)));
  }

  get_size(): Vector {
    return this.voxels.size;
  }

  cellsInWorld(): Transform {
    return compose(this.is_inside_tree() ? this.get_global_transform() : this.get_transform(), scaling(this.cellSize));
  }

  review(materials: MaterialReader): boolean {
    this.materials = materials;
    const inherited = materials.inheritedBy(this);
    const resolved = resolveTable(this.given.entries, materials, inherited, () => labelOf(this));
    if (resolved.some(({ material }, index) => !isSameMaterial(material, this.resolved[index].material)))
      this.voxels.setTable(resolved);
    this.resolved = resolved;
    return inherited !== null;
  }

  private trying<Result>(what: string, otherwise: Result, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof VoxelError)) throw error;
      refuse(`${labelOf(this)}: ${what} is refused: ${error.message} Nothing has changed.`);
      return otherwise;
    }
  }
}
