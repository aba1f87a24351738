// A reading is a measured figure, or the reason why a recording cannot give it.
import { mean, sum } from "../signal/series.ts";

export interface Unmeasurable {
  reason: string;
}
export type Reading = number | Unmeasurable;
/** One band's figures, or one reason for them all. */
export type Readings<Key extends string> = Record<Key, Reading> | Unmeasurable;
/** A row for each figure and a column for each band. A value is `null` exactly where its reason is not. */
export type FigureTable<Key extends string> = Record<Key, (number | null)[]> & {
  reasons: Record<Key, (string | null)[]>;
};

export const SILENT: Unmeasurable = { reason: "the file is silent" };

export function valueOrNull(reading: Reading): number | null {
  return typeof reading === "number" ? reading : null;
}

export function reasonOrNull(reading: Reading): string | null {
  return typeof reading === "number" ? null : reading.reason;
}

export function readingOf<Key extends string>(readings: Readings<Key>, key: Key): Reading {
  return "reason" in readings ? (readings as Unmeasurable) : readings[key];
}

export function recordOf<Key extends string, Value>(keys: readonly Key[], of: (key: Key) => Value): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, of(key)])) as Record<Key, Value>;
}

export function tableOf<Key extends string>(keys: readonly Key[], bands: Readings<Key>[]): FigureTable<Key> {
  const rows = <Cell>(cellOf: (reading: Reading) => Cell) =>
    recordOf(keys, (key) => bands.map((band) => cellOf(readingOf(band, key))));
  return { ...rows(valueOrNull), reasons: rows(reasonOrNull) };
}

/** The mean of those that have a value. If none has, the first one's reason. */
export function meanReading(readings: Reading[]): Reading {
  const values = readings.filter((reading) => typeof reading === "number");
  return values.length > 0 ? mean(values) : (readings[0] ?? SILENT);
}

/** The sample standard deviation of those that have a value. */
export function deviationOf(readings: Reading[]): number | null {
  const values = readings.filter((reading) => typeof reading === "number");
  const centre = mean(values);
  return values.length > 1 ? Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1)) : null;
}
