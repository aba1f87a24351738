// The wave equation in two dimensions, by the standard leapfrog scheme. Time is in metres of travel.
//
// The grid has no absorbing border. A tile is stepped only from when the pulse can reach it until nothing in it can
// reach a receiver before that receiver's record ends, so no echo of a border is ever recorded.
import { cutVolumes, type Grid, inCells, openArea, type Polygon, type Volume } from "./cut-cells.ts";
import type { Point2 } from "./points.ts";

/** Sound crosses x = 0 only between these values of y. It changes no result, and spares the tiles that are hidden. */
export type Opening = [low: number, high: number];

export interface Run {
  solids: Polygon[];
  opening?: Opening;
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
const TILE_COLUMNS = 64;
const TILE_ROWS = 8;
/** The scheme smears a front over about this many cells, ahead of where sound could be. */
const FRONT_CELLS = 20;

interface Tile {
  firstCell: number;
  firstStep: number;
  lastStep: number;
  cut?: CutVolumes;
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

/** No way between two points is shorter. */
function leastMetres([fromX, fromY]: Point2, [toX, toY]: Point2, [low, high]: Opening): number {
  if (fromX * toX >= 0) return Math.sqrt((toX - fromX) ** 2 + (toY - fromY) ** 2);
  const y = Math.min(Math.max(fromY + ((toY - fromY) * fromX) / (fromX - toX), low), high);
  return Math.sqrt(fromX ** 2 + (fromY - y) ** 2) + Math.sqrt(toX ** 2 + (toY - y) ** 2);
}

/** `solids` are in cells. */
function tilesOf(run: Run, grid: Grid, solids: Polygon[], volumes: Volume[]): Tile[] {
  const { columns, rows, firstColumn, firstRow, cellMetres } = grid;
  const { source, receivers, opening = [-Infinity, Infinity] } = run;
  const tileOf = (cell: number) =>
    cell - ((Math.floor(cell / columns) - 1) % TILE_ROWS) * columns - (((cell % columns) - 1) % TILE_COLUMNS);
  const cutTiles = new Map<number, Volume[]>(volumes.flatMap(({ cells }) => cells.map((cell) => [tileOf(cell), []])));
  for (const volume of volumes) cutTiles.get(tileOf(volume.cells[0]))?.push(volume);
  const tiles: Tile[] = [];
  for (let row = 1; row < rows - 1; row += TILE_ROWS)
    for (let column = 1; column < columns - 1; column += TILE_COLUMNS) {
      const firstCell = row * columns + column;
      if (!cutTiles.has(firstCell) && openArea(solids, column, row) < 0.5) continue;
      // Points round the rim, so close together that FRONT_CELLS covers the gaps.
      const rim = [0, TILE_COLUMNS / 2, TILE_COLUMNS].flatMap((right) =>
        [0, TILE_ROWS].map(
          (up): Point2 => [(firstColumn + column + right) * cellMetres, (firstRow + row + up) * cellMetres],
        ),
      );
      const stepsTo = (point: Point2) =>
        (rim.reduce((least, onRim) => Math.min(least, leastMetres(point, onRim, opening)), Infinity) / cellMetres -
          FRONT_CELLS) /
        COURANT;
      const firstStep = Math.floor(stepsTo(source));
      const lastStep = Math.ceil(
        receivers.reduce((last, { position, steps }) => Math.max(last, steps - stepsTo(position)), 0),
      );
      const cut = cutTiles.get(firstCell);
      if (firstStep < lastStep) tiles.push({ firstCell, firstStep, lastStep, cut: cut && new CutVolumes(cut) });
    }
  return tiles;
}

/** Writes the next pressures over the previous ones. Cells inside a solid get values that nothing reads. */
function stepTile(now: Float32Array, next: Float32Array, firstCell: number, columns: number): void {
  // Two rows at once share half of what they read. `| 0` spares the checks for overflow.
  for (let row = 0; row < TILE_ROWS; row += 2) {
    let lower = (firstCell + row * columns) | 0;
    let upper = (lower + columns) | 0;
    let lowerLeft = now[lower - 1];
    let upperLeft = now[upper - 1];
    let lowerMiddle = now[lower];
    let upperMiddle = now[upper];
    for (const end = (lower + TILE_COLUMNS) | 0; lower < end; ) {
      const lowerRight = now[(lower + 1) | 0];
      const upperRight = now[(upper + 1) | 0];
      next[lower] = 0.5 * (lowerLeft + lowerRight + upperMiddle + now[(lower - columns) | 0]) - next[lower];
      next[upper] = 0.5 * (upperLeft + upperRight + lowerMiddle + now[(upper + columns) | 0]) - next[upper];
      lowerLeft = lowerMiddle;
      upperLeft = upperMiddle;
      lowerMiddle = lowerRight;
      upperMiddle = upperRight;
      lower = (lower + 1) | 0;
      upper = (upper + 1) | 0;
    }
  }
}

/** A tile's cut cells, which are stepped after all the tiles and overwrite them. */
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
  const addToCutSource = tiles.map(({ cut }) => cut?.sourceAt(source)).find((add) => add);
  const records = run.receivers.map(({ steps }) => new Float64Array(steps));
  let [now, next] = [0, 1].map(() => new Float32Array(grid.columns * grid.rows));
  let nearTiles: Tile[] = [];
  for (let step = 0, steps = Math.max(...records.map(({ length }) => length)); step < steps; step++) {
    if (step % TILE_COLUMNS === 0)
      nearTiles = tiles.filter(({ firstStep, lastStep }) => firstStep < step + TILE_COLUMNS && step <= lastStep);
    for (const { firstCell, firstStep, lastStep } of nearTiles)
      if (firstStep <= step && step <= lastStep) stepTile(now, next, firstCell, grid.columns);
    for (const { cut, firstStep, lastStep } of nearTiles)
      if (firstStep <= step && step <= lastStep) cut?.step(now, next);
    if (addToCutSource) addToCutSource(next, run.pulse[step] ?? 0);
    else next[source] += run.pulse[step] ?? 0;
    for (let index = 0; index < records.length; index++)
      if (step < records[index].length) records[index][step] = now[receivers[index]];
    [now, next] = [next, now];
  }
  return records;
}
