// Remembers a figure that costs rays, such as cover or openness, for each cubic metre that has been asked about.
import { distance, type Vector, ZERO } from "../acoustics/math/vector.ts";

const FRESH_SECONDS = 0.5;
const FRESH_METRES = 1;
/** A wall may stand between two points of one cell. */
const SAME_POINT_METRES = 0.15;
const MOST_CELLS = 8192;

interface Finding {
  value: number;
  point: Vector;
  seconds: number;
  listener: Vector;
}

/** It repeats after 2 km across, and 512 m up. QuickJS would allocate any key but a number. */
function cellOf({ x, y, z }: Vector): number {
  return (Math.floor(x) & 2047) | ((Math.floor(z) & 2047) << 11) | ((Math.floor(y) & 511) << 22);
}

export class Survey {
  private readonly findings = new Map<number, Finding>();
  private now = { seconds: 0, listener: ZERO };

  /** `measure` gives undefined while there is no time for it. */
  constructor(private readonly measure: (point: Vector) => number | undefined) {}

  advance(seconds: number, listener: Vector): void {
    this.now = { seconds, listener };
  }

  /** However old it is. It costs nothing. */
  recalled(point: Vector): number | undefined {
    return this.findings.get(cellOf(point))?.value;
  }

  /** Measured anew where it has gone stale, and there is time. */
  at(point: Vector): number | undefined {
    const cell = cellOf(point);
    const known = this.findings.get(cell);
    const { seconds, listener } = this.now;
    const isFresh =
      known && seconds - known.seconds < FRESH_SECONDS && distance(listener, known.listener) < FRESH_METRES;
    if (isFresh && distance(point, known.point) < SAME_POINT_METRES) return known.value;
    const value = this.measure(point);
    if (value === undefined) return known?.value;
    if (this.findings.size >= MOST_CELLS) this.findings.clear();
    this.findings.set(cell, { value, point, seconds, listener });
    return value;
  }
}
