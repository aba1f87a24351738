// The cells of a GridMap in their stored form, which is much quicker to get than a list of them.
import { add, scale, type Transform, vector, ZERO } from "../../../acoustics/math/vector.ts";
import { type GridMap, VariantType } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";

/** A cell is three integers: x and y, then z, then item and orientation, 16 bits each. */
export const CELL_STRIDE = 3;
const ORIENTATIONS = 24;

export function storedCellsOf(map: GridMap): Int32Array {
  return (map.get("data") as { cells: Int32Array }).cells;
}

export function itemOfCell(cells: ArrayLike<number>, at: number): number {
  return cells[at + 2] & 0xffff;
}

export function firstCentreOf(map: GridMap) {
  return map.map_to_local(native.typed(ZERO, VariantType.TYPE_VECTOR3I));
}

/** Returns the function that gives a cell's transform into the map's space. */
export function cellPlacer(map: GridMap): (cells: ArrayLike<number>, at: number) => Transform {
  const [size, cellScale, first] = [map.get_cell_size(), map.get_cell_scale(), firstCentreOf(map)];
  const bases = Array.from({ length: ORIENTATIONS }, (_, orientation) => {
    const { x, y, z } = map.get_basis_with_orthogonal_index(orientation);
    return { x: scale(x, cellScale), y: scale(y, cellScale), z: scale(z, cellScale) };
  });
  return (cells, at) => {
    const [x, y, z] = [(cells[at] << 16) >> 16, cells[at] >> 16, (cells[at + 1] << 16) >> 16];
    const basis = bases[(cells[at + 2] >> 16) & 31] ?? bases[0];
    return { basis, origin: add(first, vector(x * size.x, y * size.y, z * size.z)) };
  };
}
