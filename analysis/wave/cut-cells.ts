// The cells of a grid that a rigid surface cuts, as finite volumes. A staircase in their place would be a rough
// surface, and would hold sound to a slope.
import type { Point2 } from "./points.ts";

/** The outline of a solid. No two may overlap. */
export type Polygon = Point2[];

/** Cell (column, row) spans from (column + firstColumn, row + firstRow) × cellMetres to one cell further. */
export interface Grid {
  cellMetres: number;
  firstColumn: number;
  firstRow: number;
  columns: number;
  rows: number;
}

/** One or more cells with one pressure. Sizes are in cells. */
export interface Volume {
  cells: number[];
  size: number;
  /** The open share of the face to each neighbouring cell. */
  faces: { cell: number; open: number }[];
}

/** A smaller share of a cell or of a face is rounding. */
const NEGLIGIBLE = 1e-6;
/** Samples across a cell, for its area under a sloping side. More change nothing that is measured. */
const AREA_SAMPLES = 8;

const clampToCell = (value: number) => Math.min(Math.max(value, 0), 1);

/** The solids in the grid's own units. */
export function inCells(solids: Polygon[], { cellMetres, firstColumn, firstRow }: Grid): Polygon[] {
  return solids.map((solid) => solid.map(([x, y]) => [x / cellMetres - firstColumn, y / cellMetres - firstRow]));
}

/** One less the area that `ofSide` sums to round each solid. */
function openShare(solids: Polygon[], ofSide: (from: Point2, to: Point2) => number): number {
  let open = 1;
  for (const solid of solids) {
    let sum = 0;
    for (let corner = 0; corner < solid.length; corner++)
      sum += ofSide(solid[corner], solid[(corner + 1) % solid.length]);
    open -= Math.abs(sum);
  }
  return open;
}

/** Of the face that lies across `axis` at `at`, and runs from `start` for one cell. */
function openFace(solids: Polygon[], axis: number, at: number, start: number): number {
  return openShare(solids, (from, to) => {
    if (from[axis] < at === to[axis] < at) return 0;
    const crossing = from[1 - axis] + ((to[1 - axis] - from[1 - axis]) * (at - from[axis])) / (to[axis] - from[axis]);
    return Math.sign(to[axis] - from[axis]) * clampToCell(crossing - start);
  });
}

export function openArea(solids: Polygon[], column: number, row: number): number {
  return openShare(solids, (from, to) => {
    const start = clampToCell(from[0] - column);
    const step = (clampToCell(to[0] - column) - start) / AREA_SAMPLES;
    if (step === 0) return 0;
    const slope = (to[1] - from[1]) / (to[0] - from[0]);
    let area = 0;
    for (let sample = 0.5; sample < AREA_SAMPLES; sample++)
      area += step * clampToCell(from[1] + slope * (column + start + sample * step - from[0]) - row);
    return area;
  });
}

/** Every cell that a side passes through or next to, but for the grid's rim. */
function cellsNearSides(solids: Polygon[], { columns, rows }: Grid): Set<number> {
  const cells = new Set<number>();
  for (const solid of solids)
    solid.forEach((from, corner) => {
      const to = solid[(corner + 1) % solid.length];
      const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]));
      for (let step = 0; step < steps; step++) {
        const x = Math.floor(from[0] + ((to[0] - from[0]) * step) / steps);
        const y = Math.floor(from[1] + ((to[1] - from[1]) * step) / steps);
        for (let row = Math.max(y - 1, 1); row <= Math.min(y + 1, rows - 2); row++)
          for (let column = Math.max(x - 1, 1); column <= Math.min(x + 1, columns - 2); column++)
            cells.add(row * columns + column);
      }
    });
  return cells;
}

function volumeOf(solids: Polygon[], columns: number, cell: number): Volume {
  const [column, row] = [cell % columns, Math.floor(cell / columns)];
  const size = openArea(solids, column, row);
  if (size < NEGLIGIBLE) return { cells: [cell], size, faces: [] };
  const faces = [
    [-1, 0],
    [1, 0],
    [0, -1],
    [0, 1],
  ].map(([right, up]) => {
    const open = right
      ? openFace(solids, 0, column + Math.max(right, 0), row)
      : openFace(solids, 1, row + Math.max(up, 0), column);
    return {
      cell: cell + up * columns + right,
      open: openArea(solids, column + right, row + up) < NEGLIGIBLE ? 0 : open,
    };
  });
  return { cells: [cell], size, faces: faces.filter(({ open }) => open > NEGLIGIBLE) };
}

/** At the largest time step of a whole cell, a smaller volume would be unstable (Gershgorin's bound). */
const leastSize = ({ faces }: Volume) => faces.reduce((sum, { open }) => sum + open, 0) / 4;

/** `solids` are in cells. A volume that is too small joins the neighbour that it is most open to. */
export function cutVolumes(solids: Polygon[], grid: Grid): Volume[] {
  const volumes = new Map<number, Volume>();
  for (const cell of cellsNearSides(solids, grid)) {
    const volume = volumeOf(solids, grid.columns, cell);
    if (volume.size >= NEGLIGIBLE && (volume.size < 1 - NEGLIGIBLE || leastSize(volume) < 1 - NEGLIGIBLE))
      volumes.set(cell, volume);
  }
  const isInside = (cell: number) => cell > grid.columns && cell < grid.columns * (grid.rows - 1) - 1;
  for (const cell of [...volumes.keys()]) {
    const small = volumes.get(cell) as Volume;
    if (small.size > leastSize(small) - NEGLIGIBLE) continue;
    const widest = small.faces.reduce((best, face) => (face.open > best.open ? face : best));
    if (!isInside(widest.cell)) continue;
    const other = volumes.get(widest.cell) ?? volumeOf(solids, grid.columns, widest.cell);
    const cells = [...small.cells, ...other.cells];
    const faces = [...small.faces, ...other.faces].filter((face) => !cells.includes(face.cell));
    const joined = { cells, size: small.size + other.size, faces };
    for (const member of cells) volumes.set(member, joined);
  }
  return [...new Set(volumes.values())].map((volume) => ({
    ...volume,
    size: Math.max(volume.size, leastSize(volume)),
  }));
}
