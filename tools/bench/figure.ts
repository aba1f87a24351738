/** One row of the benchmark. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** Without one, it is only shown. */
  atMost?: number;
  atLeast?: number;
}

// Written so that NaN misses.
export function isMissed({ value, atMost = Infinity, atLeast = -Infinity }: Figure): boolean {
  return !(value <= atMost && value >= atLeast);
}

export function rowOf(figure: Figure): string[] {
  const { name, value, unit, atMost, atLeast } = figure;
  const target = atMost === undefined ? (atLeast === undefined ? "" : `at least ${atLeast}`) : `at most ${atMost}`;
  return [name, `${Number(value.toPrecision(3))} ${unit}`.replace(" ,", ","), target, isMissed(figure) ? "MISS" : ""];
}
