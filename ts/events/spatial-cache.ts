// Caches a figure that costs rays, such as occlusion or openness, for each cubic metre that has been asked about.
import { distance, type Vector, ZERO } from "../acoustics/math/vector.ts";

/**
 * A measurement is reused for this long, unless the listener moves by `FRESH_METRES`. Both are chosen by hand: more
 * saves rays, and follows doors and corners later.
 */
const FRESH_SECONDS = 0.5;
const FRESH_METRES = 1;
/**
 * A measurement is reused only this near to its point, since a wall may cross a cell. Chosen by hand: more saves rays,
 * and reaches through thicker walls.
 */
const SAME_POINT_METRES = 0.15;
/** The cache is emptied at this size. Chosen by hand: it trades memory against measuring again. */
const MAX_CELLS = 8192;

interface Measurement {
  value: number;
  point: Vector;
  seconds: number;
  listener: Vector;
}

/** It repeats after 2 km across, and 512 m up. QuickJS would allocate any key but a number. */
function cellOf({ x, y, z }: Vector): number {
  return (Math.floor(x) & 2047) | ((Math.floor(z) & 2047) << 11) | ((Math.floor(y) & 511) << 22);
}

export class SpatialCache {
  private readonly measurements = new Map<number, Measurement>();
  private now = { seconds: 0, listener: ZERO };

  /** `measure` gives undefined while there is no time for it. */
  constructor(private readonly measure: (point: Vector) => number | undefined) {}

  advance(seconds: number, listener: Vector): void {
    this.now = { seconds, listener };
  }

  /** The last measurement in the point's cell, however old. It casts no rays. */
  lastKnownAt(point: Vector): number | undefined {
    return this.measurements.get(cellOf(point))?.value;
  }

  /** Measured anew where it has gone stale, and there is time. */
  at(point: Vector): number | undefined {
    const cell = cellOf(point);
    const known = this.measurements.get(cell);
    const { seconds, listener } = this.now;
    const isFresh =
      known && seconds - known.seconds < FRESH_SECONDS && distance(listener, known.listener) < FRESH_METRES;
    if (isFresh && distance(point, known.point) < SAME_POINT_METRES) return known.value;
    const value = this.measure(point);
    if (value === undefined) return known?.value;
    if (this.measurements.size >= MAX_CELLS) this.measurements.clear();
    this.measurements.set(cell, { value, point, seconds, listener });
    return value;
  }
}
