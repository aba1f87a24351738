// The wave equation in two dimensions, by the standard leapfrog scheme. Time is in metres of travel.
//
// The grid has no absorbing border. A tile is stepped only from when the pulse can reach it until nothing in it can
// reach a receiver before that receiver's record ends, so no echo of a border is ever recorded.
import { cutVolumes, type Grid, inCells, openArea, type Polygon, type Volume } from "./cut-cells.ts";
import type { Point2 } from "./points.ts";

export interface Run {
  solids: Polygon[];
  cellMetres: number;
  /** This and the receivers' positions are at the centres of cells. */
  source: Point2;
  /** What is added to the source's cell at each step. */
  pulse: number[];
  receivers: { position: Point2; steps: number }[];
}

/** The cells that sound crosses in a step. It is the most that is stable. */
export const COURANT = Math.SQRT1_2;
/** Chosen by hand: smaller tiles follow the pulse more closely, and have shorter loops. */
const TILE_COLUMNS = 32;
const TILE_ROWS = 16;
/** The scheme smears a front over about this many cells, ahead of where sound could be. */
const FRONT_CELLS = 16;

interface Tile {
  firstCell: number;
  firstStep: number;
  lastStep: number;
}

export const cellCentre = (point: Point2, cellMetres: number) =>
  point.map((value) => (Math.floor(value / cellMetres) + 0.5) * cellMetres) as Point2;

/** It holds each ellipse of the points that sound can visit on its way to a receiver. */
function gridOf({ cellMetres, source, receivers }: Run): Grid {
  const [[firstColumn, columns], [firstRow, rows]] = [TILE_COLUMNS, TILE_ROWS].map((tileCells, axis) => {
    const ends = receivers.flatMap(({ position, steps }) => {
      const across = (position[1 - axis] - source[1 - axis]) / cellMetres;
      const reach = Math.sqrt((steps * COURANT + 2 * FRONT_CELLS) ** 2 - across ** 2) / 2;
      return [-reach, reach].map((offset) => (position[axis] + source[axis]) / 2 / cellMetres + offset);
    });
    const first = Math.floor(Math.min(...ends));
    return [first, Math.ceil((Math.max(...ends) - first) / tileCells) * tileCells + 2];
  });
  return { cellMetres, firstColumn, firstRow, columns, rows };
}

const cellOf = ({ cellMetres, firstColumn, firstRow, columns }: Grid, [x, y]: Point2) =>
  (Math.floor(y / cellMetres) - firstRow) * columns + Math.floor(x / cellMetres) - firstColumn;

/** `solids` are in cells. */
function tilesOf(run: Run, grid: Grid, solids: Polygon[], volumes: Volume[]): Tile[] {
  const { columns, rows } = grid;
  const [[source, ...receivers]] = inCells([[run.source, ...run.receivers.map(({ position }) => position)]], grid);
  const cutCells = new Set(
    volumes
      .flatMap(({ cells }) => cells)
      .map((cell) => {
        const [column, row] = [cell % columns, Math.floor(cell / columns)];
        return (row - ((row - 1) % TILE_ROWS)) * columns + column - ((column - 1) % TILE_COLUMNS);
      }),
  );
  const tiles: Tile[] = [];
  for (let row = 1; row < rows - 1; row += TILE_ROWS)
    for (let column = 1; column < columns - 1; column += TILE_COLUMNS) {
      const stepsTo = ([x, y]: Point2) => {
        const [dx, dy] = [
          Math.max(column - x, x - column - TILE_COLUMNS, 0),
          Math.max(row - y, y - row - TILE_ROWS, 0),
        ];
        return (Math.sqrt(dx * dx + dy * dy) - FRONT_CELLS) / COURANT;
      };
      const [firstCell, firstStep] = [row * columns + column, Math.floor(stepsTo(source))];
      const lastStep = Math.ceil(Math.max(...receivers.map((at, index) => run.receivers[index].steps - stepsTo(at))));
      if (firstStep < lastStep && (cutCells.has(firstCell) || openArea(solids, column, row) > 0.5))
        tiles.push({ firstCell, firstStep, lastStep });
    }
  return tiles;
}

/** Writes the next pressures over the previous ones. Cells inside a solid get values that nothing reads. */
function stepTile(now: Float32Array, next: Float32Array, firstCell: number, columns: number): void {
  for (let start = firstCell, row = 0; row < TILE_ROWS; row++, start += columns) {
    let left = now[start - 1];
    let middle = now[start];
    for (let cell = start, end = start + TILE_COLUMNS; cell < end; cell += 2) {
      const right = now[cell + 1];
      const beyond = now[cell + 2];
      next[cell] = 0.5 * (left + right + (now[cell - columns] + now[cell + columns])) - next[cell];
      next[cell + 1] = 0.5 * (middle + beyond + (now[cell + 1 - columns] + now[cell + 1 + columns])) - next[cell + 1];
      left = right;
      middle = beyond;
    }
  }
}

/** The cut cells, which are stepped after the tiles and overwrite them. */
class CutVolumes {
  private readonly pressures: Float64Array;
  private readonly changes: Float64Array;

  constructor(private readonly volumes: Volume[]) {
    this.pressures = new Float64Array(volumes.length);
    this.changes = new Float64Array(volumes.length);
  }

  step(now: Float32Array, next: Float32Array): void {
    const { volumes, pressures, changes } = this;
    for (let index = 0; index < volumes.length; index++) {
      const { cells, size, faces } = volumes[index];
      let inflow = 0;
      for (let face = 0; face < faces.length; face++)
        inflow += faces[face].open * (now[faces[face].cell] - pressures[index]);
      changes[index] += (0.5 * inflow) / size;
      pressures[index] += changes[index];
      for (let member = 0; member < cells.length; member++) next[cells[member]] = pressures[index];
    }
  }

  /** Adds to the volume that holds a cell, if one does, what would be added to a whole cell. */
  sourceAt(cell: number): ((next: Float32Array, amount: number) => void) | undefined {
    const index = this.volumes.findIndex(({ cells }) => cells.includes(cell));
    if (index < 0) return undefined;
    const { cells, size } = this.volumes[index];
    return (next, amount) => {
      this.changes[index] += amount / size;
      this.pressures[index] += amount / size;
      for (const member of cells) next[member] = this.pressures[index];
    };
  }
}

/** Each receiver's pressure at each step. */
export function recordPulse(run: Run): Float64Array[] {
  const grid = gridOf(run);
  const solids = inCells(run.solids, grid);
  const [source, ...receivers] = [run.source, ...run.receivers.map(({ position }) => position)].map((point) => {
    const cell = cellOf(grid, point);
    if (openArea(solids, cell % grid.columns, Math.floor(cell / grid.columns)) < 0.01)
      throw new Error(`the point (${point.map((value) => value.toFixed(2)).join(", ")}) is inside a solid`);
    return cell;
  });
  const volumes = cutVolumes(solids, grid);
  const tiles = tilesOf(run, grid, solids, volumes);
  const cut = new CutVolumes(volumes);
  const addToCutSource = cut.sourceAt(source);
  const records = run.receivers.map(({ steps }) => new Float64Array(steps));
  let [now, next] = [0, 1].map(() => new Float32Array(grid.columns * grid.rows));
  let nearTiles: Tile[] = [];
  for (let step = 0, steps = Math.max(...records.map(({ length }) => length)); step < steps; step++) {
    if (step % TILE_COLUMNS === 0)
      nearTiles = tiles.filter(({ firstStep, lastStep }) => firstStep < step + TILE_COLUMNS && step <= lastStep);
    for (const { firstCell, firstStep, lastStep } of nearTiles)
      if (firstStep <= step && step <= lastStep) stepTile(now, next, firstCell, grid.columns);
    cut.step(now, next);
    if (addToCutSource) addToCutSource(next, run.pulse[step] ?? 0);
    else next[source] += run.pulse[step] ?? 0;
    for (let index = 0; index < records.length; index++)
      if (step < records[index].length) records[index][step] = now[receivers[index]];
    [now, next] = [next, now];
  }
  return records;
}
