// Small operations on rows of numbers.

export function sum(values: ArrayLike<number>, from = 0, to = values.length): number {
  let total = 0;
  for (let i = Math.max(0, from), end = Math.min(to, values.length); i < end; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

export function indexOfMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** The element-wise sum, as long as the longest row. */
export function addRows(rows: readonly ArrayLike<number>[]): Float64Array {
  const total = new Float64Array(Math.max(0, ...rows.map((row) => row.length)));
  for (const row of rows) for (let i = 0; i < row.length; i++) total[i] += row[i];
  return total;
}

/** Sums into bins of `width` elements, which need not be whole. */
export function rebin(values: ArrayLike<number>, width: number): Float64Array {
  const bins = new Float64Array(Math.ceil(values.length / width));
  for (let i = 0; i < values.length; i++) bins[Math.floor(i / width)] += values[i];
  return bins;
}

export function energyToDb(energy: number): number {
  return 10 * Math.log10(energy);
}

export function dbToEnergy(db: number): number {
  return 10 ** (db / 10);
}

export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

export interface Line {
  /** Per element. */
  slope: number;
  /** The value at index 0. */
  intercept: number;
}

/** Least squares over the indices `from` to `to`, the latter excluded. */
export function fitLine(values: ArrayLike<number>, from: number, to: number): Line {
  const count = to - from;
  const middle = (from + to - 1) / 2;
  let moment = 0;
  for (let i = from; i < to; i++) moment += (i - middle) * values[i];
  const slope = moment / ((count * (count * count - 1)) / 12);
  return { slope, intercept: sum(values, from, to) / count - slope * middle };
}
