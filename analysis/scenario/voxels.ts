// A scenario's voxel grid as cells for Godot, and as boxes for the reference.
// The cells are merged by code of its own: a fault that it shared with the engine would not show in a comparison.
import type { BoxPiece, MeshPiece, Piece, Point, VoxelEdit, VoxelPiece } from "./scenario.ts";

function holds({ shape, min, max }: VoxelEdit, point: number[]): boolean {
  const reaches = point.map((value, axis) => Math.abs((2 * value - min[axis] - max[axis]) / (max[axis] - min[axis])));
  return (shape === "box" ? Math.max(...reaches) : Math.hypot(...reaches)) <= 1;
}

export function idAt({ min, cellMetres, counts, edits }: VoxelPiece, cell: number[]): number {
  if (cell.some((index, axis) => index < 0 || index >= counts[axis])) return 0;
  const centre = cell.map((index, axis) => min[axis] + (index + 0.5) * cellMetres);
  return edits.findLast((edit) => holds(edit, centre))?.id ?? 1;
}

const cellOf = ([width, height]: Point, index: number) => [
  index % width,
  Math.floor(index / width) % height,
  Math.floor(index / width / height),
];

const known = new WeakMap<VoxelEdit[], Uint8Array>();

/** After all its edits. x runs fastest, then y. */
export function cellsOf(grid: VoxelPiece): Uint8Array {
  const { counts, edits } = grid;
  const cells =
    known.get(edits) ??
    Uint8Array.from({ length: counts[0] * counts[1] * counts[2] }, (_, index) => idAt(grid, cellOf(counts, index)));
  known.set(edits, cells);
  return cells;
}

/** Each box grows along x, then z, then y, as far as its cells are alike. */
function boxesOf(grid: VoxelPiece): BoxPiece[] {
  const { counts, min, cellMetres, materials, group, pose } = grid;
  const left = cellsOf(grid).slice();
  const indicesIn = (low: number[], high: number[]) => {
    const size = high.map((end, axis) => end - low[axis]) as Point;
    return Array.from({ length: size[0] * size[1] * size[2] }, (_, index) => {
      const [x, y, z] = cellOf(size, index).map((step, axis) => step + low[axis]);
      return x + counts[0] * (y + counts[1] * z);
    });
  };
  const boxes: BoxPiece[] = [];
  for (const [index, id] of left.entries()) {
    if (id === 0) continue;
    const low = cellOf(counts, index);
    const high = low.map((start) => start + 1);
    for (const axis of [0, 2, 1]) {
      const nextLayer = () => indicesIn(low.with(axis, high[axis]), high.with(axis, high[axis] + 1));
      while (high[axis] < counts[axis] && nextLayer().every((at) => left[at] === id)) high[axis]++;
    }
    for (const at of indicesIn(low, high)) left[at] = 0;
    const [from, to] = [low, high].map(
      (corner) => corner.map((cells, axis) => min[axis] + cells * cellMetres) as Point,
    );
    boxes.push({ kind: "box", min: from, max: to, material: materials[id - 1], group, pose });
  }
  return boxes;
}

export function withoutVoxels(pieces: Piece[]): (BoxPiece | MeshPiece)[] {
  return pieces.flatMap((piece): (BoxPiece | MeshPiece)[] => (piece.kind === "voxels" ? boxesOf(piece) : [piece]));
}
