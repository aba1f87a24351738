// Writes the tap table, which is all that the renderer is told of a source.
import { LAYOUT_VERSION, Tap, TapTable } from "../shared/layouts.ts";
import type { BandValues } from "../shared/materials.ts";
import { coherence } from "./math/bands.ts";
import { writeVector } from "./math/vector.ts";
import type { KeyedPath } from "./path.ts";

/** Keys of paths stay under this, so that multiples of it can tell one generation of a source from the next. */
export const KEY_RANGE = 2 ** 40;
/** Keeps every key under 2⁵², where a double holds it exactly. */
const GENERATIONS = 4096;
/**
 * A tap keeps its own HRIR until another has this many times its energy. Chosen by hand: less swaps them more often.
 */
const HRIR_HYSTERESIS = 2;
/**
 * A tap under this share of the strongest one's energy gets no HRIR of its own. Chosen by hand: less spends HRIRs on
 * taps that barely affect localisation.
 */
const HRIR_FLOOR = 0.1;

const WORLD_AXES = [1, 0, 0, 0, 1, 0, 0, 0, 1];

/** `envelope` is rows of `EnvelopeNode`. */
export function newTable(tapCount: number, timeSeconds: number, envelope: ArrayLike<number> = []): Float64Array {
  const tapsEnd = TapTable.taps + tapCount * Tap.stride;
  const table = new Float64Array(tapsEnd + envelope.length);
  table[TapTable.version] = LAYOUT_VERSION;
  table[TapTable.timeSeconds] = timeSeconds;
  table[TapTable.tapCount] = tapCount;
  table.set(WORLD_AXES, TapTable.reverbAxes);
  table.set(envelope, tapsEnd);
  return table;
}

/** Where its taps end, and its envelope begins. */
export function tapsEndOf(table: Float64Array): number {
  return TapTable.taps + table[TapTable.tapCount] * Tap.stride;
}

export function tapRows(paths: KeyedPath[]): Float64Array {
  const rows = new Float64Array(paths.length * Tap.stride);
  for (const [index, path] of paths.entries()) {
    const row = index * Tap.stride;
    rows[row + Tap.key] = path.key;
    rows[row + Tap.delaySeconds] = path.delaySeconds;
    rows[row + Tap.delayRate] = path.delayRate;
    writeVector(rows, row + Tap.direction, path.arrival);
    rows.set(path.gain, row + Tap.gain);
  }
  return rows;
}

export function energyOfRows(rows: Float64Array): BandValues {
  let [low, mid, high] = [0, 0, 0];
  for (let at = Tap.gain; at < rows.length; at += Tap.stride) {
    low += rows[at] * rows[at];
    mid += rows[at + 1] * rows[at + 1];
    high += rows[at + 2] * rows[at + 2];
  }
  return [low, mid, high];
}

/** The same for the few taps of the direct sound, which arrive so close together that they add partly in phase. */
export function directEnergyOf(rows: Float64Array): BandValues {
  const energy: [number, number, number] = [...energyOfRows(rows)];
  for (let one = Tap.stride; one < rows.length; one += Tap.stride) {
    for (let other = 0; other < one; other += Tap.stride) {
      const seconds = rows[one + Tap.delaySeconds] - rows[other + Tap.delaySeconds];
      for (let band = 0; band < 3; band++)
        energy[band] += 2 * rows[one + Tap.gain + band] * rows[other + Tap.gain + band] * coherence(seconds, band);
    }
  }
  return energy;
}

export function writeRows(table: Float64Array, firstTap: number, rows: Float64Array, gain: number): void {
  const start = TapTable.taps + firstTap * Tap.stride;
  table.set(rows, start);
  for (let at = start + Tap.gain, end = start + rows.length; at < end; at += Tap.stride) {
    table[at] *= gain;
    table[at + 1] *= gain;
    table[at + 2] *= gain;
  }
}

/** Gives every path a new key, so that the renderer crossfades to it and does not glide. */
export function markGeneration(table: Float64Array, generation: number): void {
  const offset = (generation % GENERATIONS) * KEY_RANGE;
  if (offset === 0) return;
  table[TapTable.reverbKey] += offset;
  for (let at = TapTable.taps + Tap.key, end = tapsEndOf(table); at < end; at += Tap.stride) table[at] += offset;
}

/** Chooses among the first `candidates` taps, and returns the keys of the chosen. */
export function assignHrirs(table: Float64Array, candidates: number, count: number, holders: number[]): number[] {
  const ranks: number[] = [];
  const end = TapTable.taps + Math.min(candidates, table[TapTable.tapCount]) * Tap.stride;
  for (let row = TapTable.taps; row < end; row += Tap.stride) {
    const mid = table[row + Tap.gain + 1];
    const high = table[row + Tap.gain + 2];
    ranks.push((mid * mid + high * high) * (holders.includes(table[row + Tap.key]) ? HRIR_HYSTERESIS : 1));
  }
  const keys: number[] = [];
  const least = HRIR_FLOOR * Math.max(...ranks);
  while (keys.length < count) {
    let best = 0;
    for (let index = 1; index < ranks.length; index++) if (ranks[index] > ranks[best]) best = index;
    if (!(ranks[best] >= least)) break;
    ranks[best] = -1;
    table[TapTable.taps + best * Tap.stride + Tap.ownHrir] = 1;
    keys.push(table[TapTable.taps + best * Tap.stride + Tap.key]);
  }
  return keys;
}
